// Reads the program in one burst at `start_i`, and holds it for the run. `launch_o` is high in the
// first cycle in which `program_o` is complete. The fields are those of encoder/descriptor.h.
module stream_fetch import stream_pkg::*; #(
  parameter int BeatWidth = 512
) (
  input  logic                 clk_i,
  input  logic                 rst_ni,
  input  logic                 start_i,

  output logic                 arvalid_o,
  input  logic                 arready_i,
  output logic [7:0]           arlen_o,
  input  logic                 rvalid_i,
  input  logic [BeatWidth-1:0] rdata_i,
  input  logic                 rlast_i,

  output logic                 launch_o,
  output program_t             program_o
);

  // The first word of each part of the program.
  localparam int Finals = 0;
  localparam int Shorts = 7;
  localparam int Order = 9;
  localparam int Flags = 10;
  localparam int Blocks = 11;
  localparam int A = 14;
  localparam int AxisX = 22;
  localparam int AxisY = 28;
  localparam int B = 34;
  localparam int C = 40;
  localparam int NumWords = 43;

  localparam int BeatWords = BeatWidth / $bits(word_t);
  localparam int NumBeats = (NumWords + BeatWords - 1) / BeatWords;
  localparam int FreeLoops = LoopM - LoopK + 1;

  typedef struct packed {
    result_e     result;
    logic        relu;
    logic        c_unsigned;
    logic        b_unsigned;
    logic        a_unsigned;
    table_mask_t tables;
    logic        single_y;
    logic        single_x;
    logic        keep_b;
    logic [1:0]  keep_a;
  } flags_t;

  logic [NumBeats-1:0] beat_q;  // one-hot
  word_t words[NumWords];
  flags_t flags;

  assign arlen_o = 8'(NumBeats - 1);

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      arvalid_o <= 1'b0;
      launch_o  <= 1'b0;
    end else begin
      arvalid_o <= start_i || (arvalid_o && !arready_i);
      launch_o  <= rvalid_i && rlast_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (start_i) beat_q <= NumBeats'(1);
    else if (rvalid_i) beat_q <= beat_q << 1;
  end

  for (genvar w = 0; w < NumWords; w++) begin : gen_words
    word_t word_q;

    always_ff @(posedge clk_i) begin
      if (rvalid_i && beat_q[w/BeatWords]) word_q <= rdata_i[32*(w%BeatWords)+:32];
    end

    assign words[w] = word_q;
  end

  function automatic axis_t axis_at(int w, logic single);
    return '{
        stride: coord_t'(words[w]),
        turn: coord_t'(words[w+1]),
        single: single,
        dilation: coord_t'(words[w+2]),
        first_tap: coord_t'(words[w+3]),
        tap_final: coord_t'(words[w+4]),
        size: coord_t'(words[w+5])
    };
  endfunction

  assign flags = flags_t'(words[Flags]);

  always_comb begin
    for (int l = 0; l < NumLoops; l++) begin
      program_o.nest.finals[l]   = count_t'(words[Finals+l]);
      program_o.nest.encloses[l] = (loop_mask_t'(1) << l) - 1'b1;
    end
    for (int l = 0; l < FreeLoops; l++) begin
      program_o.nest.encloses[LoopK+l][LoopM:LoopK] = words[Order][FreeLoops*l+:FreeLoops];
    end
    program_o.nest.short_rows_final = count_t'(words[Shorts]);
    program_o.nest.short_n_inner_final = count_t'(words[Shorts+1]);
    program_o.keep_a = flags.keep_a;
    program_o.keep_b = flags.keep_b;
    program_o.k_blocks = '{count_t'(words[Blocks]), lane_t'(words[Blocks+1])};
    program_o.short_n_final = lane_t'(words[Blocks+2]);

    program_o.a = '{
        base: '{
            origin: addr_t'(words[A]),
            group_step: addr_t'(words[A+1]),
            image_step: addr_t'(words[A+2])
        },
        pixel_x_step: addr_t'(words[A+3]),
        pixel_y_step: addr_t'(words[A+4]),
        pixel_image_step: addr_t'(words[A+5]),
        tap_x_step: addr_t'(words[A+6]),
        tap_y_step: addr_t'(words[A+7]),
        x: axis_at(AxisX, flags.single_x),
        y: axis_at(AxisY, flags.single_y)
    };
    program_o.b = '{
        pitch: addr_t'(words[B]),
        group_step: addr_t'(words[B+1]),
        zero_points: addr_t'(words[B+2]),
        b_zeros: addr_t'(words[B+3]),
        biases: addr_t'(words[B+4]),
        scales: addr_t'(words[B+5])
    };
    program_o.c = '{
        base: '{origin: '0, group_step: addr_t'(words[C]), image_step: addr_t'(words[C+1])},
        pixel_step: addr_t'(words[C+2])
    };

    program_o.a_unsigned = flags.a_unsigned;
    program_o.b_unsigned = flags.b_unsigned;
    program_o.c_unsigned = flags.c_unsigned;
    program_o.relu = flags.relu;
    program_o.result = flags.result;
    // Tying off what AFTER_SUM leaves out lets synthesis remove the logic behind it.
    program_o.tables = flags.tables & {HasRequantiser, HasBias, 2'b11};
  end

endmodule
