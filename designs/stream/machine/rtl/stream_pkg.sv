// Sizes and types that the units of the machine share. README.md shows how the units fit together.
package stream_pkg;

  localparam int T = knobs_pkg::T;
  localparam int ARows = knobs_pkg::A_KIB * 1024 / T;
  localparam int BTiles = knobs_pkg::B_KIB * 1024 / (T * T);
  localparam int AccRows = knobs_pkg::ACC_ROWS;
  localparam int ReadsInFlight = knobs_pkg::READS_IN_FLIGHT;
  localparam int RequantLanes = knobs_pkg::REQUANT_LANES;
  localparam bit HasBias = knobs_pkg::AFTER_SUM >= 1;
  localparam bit HasRequantiser = knobs_pkg::AFTER_SUM >= 2;

  localparam int WordBytes = 4;
  localparam int BufferLatency = 2;
  localparam int MultiplyLatency = 3;
  localparam int ArrayLatency = MultiplyLatency + $clog2(T);
  localparam int RequantLatency = 10;

  typedef logic [7:0] byte_t;
  typedef logic [8*WordBytes-1:0] word_t;
  typedef logic [WordBytes-1:0] strobe_t;
  typedef logic [29:0] addr_t;  // in words; sums wrap, so a step may be negative
  typedef logic [23:0] count_t;
  typedef logic [19:0] coord_t;
  typedef logic [$clog2(T)-1:0] lane_t;
  typedef logic [$clog2(ARows)-1:0] a_slot_t;
  typedef logic [$clog2(BTiles)-1:0] b_slot_t;
  typedef logic [$clog2(AccRows)-1:0] acc_slot_t;

  typedef logic signed [8:0] operand_t;  // a byte less its zero point
  typedef operand_t [T-1:0] row_t;
  typedef logic signed [16:0] product_t;  // an operand is never -256
  typedef logic signed [$bits(product_t)+$clog2(T)-1:0] dot_t;

  ///////////////////
  // The loop nest //
  ///////////////////

  // Rows is always innermost, and Group and Image outermost. The program orders the four between.
  localparam int LoopRows = 0;
  localparam int LoopK = 1;
  localparam int LoopNInner = 2;
  localparam int LoopNOuter = 3;
  localparam int LoopM = 4;
  localparam int LoopGroup = 5;
  localparam int LoopImage = 6;
  localparam int NumLoops = LoopImage + 1;

  typedef logic [NumLoops-1:0] loop_mask_t;

  // A "final" is the index of a loop's last trip.
  typedef struct packed {
    count_t [NumLoops-1:0]     finals;
    count_t                    short_rows_final;     // in the last trip of M
    count_t                    short_n_inner_final;  // in the last trip of NOuter
    loop_mask_t [NumLoops-1:0] encloses;             // the loops inside each loop
  } nest_t;

  // One trip of the innermost loop.
  typedef struct packed {
    loop_mask_t first;
    loop_mask_t last;
    loop_mask_t moves;  // these loops step after this point, or start again if they are last
  } point_t;

  // How the position in a tiled rank changes after a point.
  typedef struct packed {
    logic move;
    logic back;  // to the start of this tile
    logic mark;  // on to a new tile
    logic home;  // to the start of the rank
  } motion_t;

  function automatic motion_t motion_of(logic inner_moves, logic inner_last, logic outer_moves,
                                        logic outer_last);
    return '{
        move: inner_moves,
        back: inner_last && !outer_moves,
        mark: outer_moves,
        home: outer_moves && outer_last
    };
  endfunction

  /////////////////
  // The tensors //
  /////////////////

  // Where the first element of each image and group lies.
  typedef struct packed {
    addr_t origin;
    addr_t group_step;
    addr_t image_step;  // from an image's last group
  } base_t;

  // One axis of a convolution's window.
  typedef struct packed {
    coord_t stride;
    coord_t turn;       // the position of the last output but one
    logic   single;     // there is only one output
    coord_t dilation;
    coord_t first_tap;  // minus the padding
    coord_t tap_final;
    coord_t size;
  } axis_t;

  // The K loop runs over the blocks of each tap, and a tap's last block may be short.
  typedef struct packed {
    count_t block_final;
    lane_t  short_final;
  } k_blocks_t;

  // A step named after a rank is taken from the end of the ranks inside it.
  typedef struct packed {
    base_t base;
    axis_t x;
    axis_t y;
    addr_t pixel_x_step;
    addr_t pixel_y_step;
    addr_t pixel_image_step;
    addr_t tap_x_step;
    addr_t tap_y_step;
  } a_layout_t;

  typedef struct packed {
    addr_t pitch;
    addr_t group_step;
    addr_t zero_points;
    addr_t b_zeros;
    addr_t biases;
    addr_t scales;
  } b_layout_t;

  typedef struct packed {
    base_t base;
    addr_t pixel_step;
  } c_layout_t;

  // What comes through the B port, in the order in which one block of weights needs it.
  typedef enum logic [2:0] {
    ItemZeroPoints,
    ItemBZeros,
    ItemBiases,
    ItemScales,
    ItemWeights
  } item_e;
  localparam int NumTables = 4;
  typedef logic [NumTables-1:0] table_mask_t;  // indexed by item_e

  typedef enum logic [1:0] {
    ResultSaturated,
    ResultInt32,
    ResultRequantised
  } result_e;

  typedef struct packed {
    nest_t       nest;
    logic [1:0]  keep_a;         // across NOuter (bit 1) and NInner
    logic        keep_b;         // across M
    k_blocks_t   k_blocks;
    lane_t       short_n_final;  // the last lane of the last block of N
    a_layout_t   a;
    b_layout_t   b;
    c_layout_t   c;
    table_mask_t tables;
    logic        a_unsigned;
    logic        b_unsigned;
    logic        c_unsigned;
    logic        relu;
    result_e     result;
  } program_t;

  ///////////////////////
  // Between the units //
  ///////////////////////

  // What to do with a word of A when it arrives.
  typedef struct packed {
    lane_t   lane;  // of its first byte
    strobe_t keep;
    logic    ends_row;
  } a_tag_t;

  typedef struct packed {
    item_e     item;
    lane_t     bank;
    lane_t     lane;
    logic      ends_row;
    logic      ends_item;
    acc_slot_t zeros_slot;
  } b_tag_t;

  // Where a row of sums goes.
  typedef struct packed {
    addr_t addr;
    lane_t final_lane;
    logic  ends_run;
  } target_t;

  // One cycle's work: a row of A times a tile of weights, or a table that takes the tile's place.
  typedef struct packed {
    item_e     item;
    acc_slot_t slot;
    logic      starts_sum;
    logic      emits;       // something for the store unit
    target_t   target;
  } step_t;

  // A step's use of an operand's buffer.
  typedef struct packed {
    logic first;
    logic last;
  } use_t;

  typedef struct packed {
    addr_t   addr;
    strobe_t strobe;
    logic    ends_run;
  } write_t;

  // The bytes of a word that hold lanes up to `final_byte`, if the word is its row's last.
  function automatic strobe_t bytes_in_use(logic ends_row, logic [1:0] final_byte);
    return ends_row ? {WordBytes{1'b1}} >> ~final_byte : '1;
  endfunction

  function automatic byte_t saturate(word_t value);
    logic fits;
    fits = value[31:7] == '0 || value[31:7] == '1;
    return fits ? value[7:0] : {value[31], {7{!value[31]}}};
  endfunction

endpackage
