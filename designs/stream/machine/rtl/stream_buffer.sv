// An operand's ring of entries, each a row in every bank. The loader appends entries in the order
// of their first use. The sequencer reads any of them, waits only at an entry's first use and frees
// it at its last, so a tile is multiplied while it arrives and replaced while it is read.
//
// An entry can be used from the cycle after its commit. Its rows follow BufferLatency cycles later.
module stream_buffer import stream_pkg::*; #(
  parameter  int Banks     = 1,
  parameter  int Depth     = 16,  // a power of two
  localparam int SlotWidth = $clog2(Depth)
) (
  input  logic                 clk_i,
  input  logic                 rst_ni,
  input  logic                 launch_i,

  output logic                 has_space_o,
  input  logic                 reserve_i,
  input  logic [Banks-1:0]     write_i,
  input  row_t                 row_i,
  input  logic                 commit_i,     // with the entry's last write

  output logic                 has_new_o,    // there is an entry that has not been used yet
  input  use_t                 use_i,
  input  logic [SlotWidth-1:0] slot_i,
  output row_t                 rows_o[Banks]
);

  logic [SlotWidth-1:0] write_slot_q;

  always_ff @(posedge clk_i) begin
    if (launch_i) write_slot_q <= '0;
    else if (commit_i) write_slot_q <= write_slot_q + 1'b1;
  end

  stream_credit #(.Most(Depth), .Initial(Depth)) u_space (
    .clk_i, .rst_ni, .give_i(use_i.last), .take_i(reserve_i), .any_o(has_space_o)
  );

  stream_credit #(.Most(Depth)) u_new (
    .clk_i, .rst_ni, .give_i(commit_i), .take_i(use_i.first), .any_o(has_new_o)
  );

  for (genvar b = 0; b < Banks; b++) begin : gen_banks
    row_t row;

    stream_ram #(.Width($bits(row_t)), .Depth(Depth)) u_ram (
      .clk_i,
      .write_i     (write_i[b]),
      .write_addr_i(write_slot_q),
      .write_data_i(row_i),
      .read_i      (1'b1),
      .read_addr_i (slot_i),
      .read_data_o (row)
    );

    always_ff @(posedge clk_i) rows_o[b] <= row;
  end

endmodule
