// Sizes, opcodes and the types that the units share.
package tinytpu_pkg;

  function automatic int max_of(int a, int b);
    return a > b ? a : b;
  endfunction

  // Bits that count 0 to entries - 1, and never none.
  function automatic int index_width(int entries);
    return max_of($clog2(entries), 1);
  endfunction

  localparam int Lanes = knobs_pkg::T;
  localparam int MaxDim = knobs_pkg::MAXDIM;
  localparam int SpadRows = knobs_pkg::SPAD_ROWS;
  localparam int VrRows = knobs_pkg::VR_ROWS;
  localparam int ArRows = knobs_pkg::AR_ROWS;
  localparam int LoopDepth = knobs_pkg::LOOP_DEPTH;
  localparam int AguTerms = knobs_pkg::AGU_TERMS;
  localparam int MaxStatic = knobs_pkg::MAX_STATIC;
  localparam int QueueDepth = knobs_pkg::QUEUE_DEPTH;
  localparam bit PredicatedAcc = knobs_pkg::PREDICATED_ACC != 0;
  localparam bit OverlapLoads = knobs_pkg::OVERLAP_LOADS != 0;
  localparam bit OverlapDrain = knobs_pkg::OVERLAP_DRAIN != 0;

  // The smallest GEMM reads a row back after T steps, so the distance cannot exceed T.
  localparam int RawDistance = knobs_pkg::AR_RAW_DIST < Lanes ? knobs_pkg::AR_RAW_DIST : Lanes;

  localparam int PsumWidth = 32;  // a partial sum inside the array
  localparam int AccWidth = 32;  // a lane of the accumulators

  localparam int DimWidth = $clog2(MaxDim);
  localparam int AddressWidth = $clog2(MaxDim * MaxDim);
  localparam int PcWidth = $clog2(MaxStatic + 1);

  // Wide enough for any row number or loop mask. Address arithmetic may wrap at this width,
  // because the validator has checked that every resolved field fits.
  localparam int FieldWidth = max_of($clog2(max_of(max_of(SpadRows, VrRows), ArRows)), 8);

  typedef logic [FieldWidth-1:0] field_t;
  typedef logic [6:0] count_t;  // rows of an instruction, or trips of a loop
  typedef logic [PcWidth-1:0] pc_t;
  typedef logic [DimWidth-1:0] dim_t;  // a row or column block of A, B or C
  typedef logic [AddressWidth-1:0] address_t;  // a byte of A, B or C
  typedef logic [$clog2(SpadRows)-1:0] spad_index_t;
  typedef logic [$clog2(VrRows)-1:0] vr_index_t;
  typedef logic [$clog2(ArRows)-1:0] ar_index_t;
  typedef logic [8*Lanes-1:0] row_t;
  typedef logic [AccWidth*Lanes-1:0] acc_row_t;

  // Compare with these in an `assign`: in a port list, Icarus Verilog takes one for a new wire.
  typedef enum logic [3:0] {
    OpNop     = 4'd0,
    OpDmaLd   = 4'd1,
    OpVld     = 4'd3,
    OpMm      = 4'd4,
    OpVadd    = 4'd5,
    OpVrelu   = 4'd6,
    OpMvout   = 4'd7,
    OpLoop    = 4'd8,
    OpEndloop = 4'd9,
    OpMmp     = 4'd10
  } op_e;

  // An instruction as the units receive it, with its address terms already added in.
  typedef struct packed {
    op_e    op;
    field_t f0;
    field_t f1;
    field_t f2;
    field_t f3;
    count_t nr;
  } instr_t;

  // Where column block `block` of row `row` starts in A, B or C. The product with MaxDim is
  // written as shifts, or synthesis would spend a slow DSP on it.
  function automatic address_t block_address(dim_t row, dim_t block);
    address_t address;
    address = address_t'(block) << $clog2(Lanes);
    for (int i = 0; i <= DimWidth; i++) begin
      if ((MaxDim >> i) % 2 == 1) address = address + (address_t'(row) << i);
    end
    return address;
  endfunction

endpackage
