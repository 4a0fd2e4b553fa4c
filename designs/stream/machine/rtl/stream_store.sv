// Queues rows of complete sums and turns them into words of C. In a cycle it takes four sums that
// are saturated, RequantLanes that are requantised, or one that is stored whole. The queue holds as
// many rows as the accumulators, so one tile drains while the next is summed.
module stream_store import stream_pkg::*; (
  input  logic    clk_i,
  input  logic    rst_ni,
  input  logic    launch_i,
  input  result_e result_i,
  input  logic    relu_i,
  input  logic    unsigned_i,
  input  byte_t   zero_i,

  output logic    has_space_o,
  input  logic    reserve_i,
  input  logic    push_i,
  input  logic    scales_i,     // the words are the scales for the rows that follow
  input  target_t target_i,
  input  word_t   words_i[T],

  output logic    valid_o,
  input  logic    ready_i,      // the whole pipeline waits while this is low
  output write_t  write_o,
  output word_t   data_o
);

  typedef struct packed {
    logic          scales;
    target_t       target;
    word_t [T-1:0] words;
  } entry_t;

  entry_t pushed, head;
  lane_t lane;
  logic [1:0] span;
  logic head_valid, takes_sums, ends_row, int32;

  always_comb begin
    pushed.scales = scales_i;
    pushed.target = target_i;
    for (int n = 0; n < T; n++) pushed.words[n] = words_i[n];

    unique case (result_i)
      ResultInt32:       span = 2'd0;
      ResultRequantised: span = 2'(RequantLanes - 1);
      default:           span = 2'(WordBytes - 1);
    endcase
  end

  assign int32 = result_i == ResultInt32;
  assign takes_sums = head_valid && !head.scales && ready_i;

  stream_fifo #(.Width($bits(entry_t)), .Depth(AccRows)) u_queue (
    .clk_i,
    .rst_ni,
    .has_space_o,
    .reserve_i,
    .push_i,
    .data_i (pushed),
    .valid_o(head_valid),
    .ready_i(head.scales || (ready_i && ends_row)),
    .data_o (head)
  );

  stream_lanes u_lanes (
    .clk_i, .launch_i, .step_i(takes_sums), .span_i(span), .final_i(head.target.final_lane),
    .lane_o(lane), .last_o(ends_row)
  );

  write_t write_q;
  word_t sums_q[WordBytes], saturated, plain;
  logic ends_word_q;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) ends_word_q <= 1'b0;
    else if (ready_i) ends_word_q <= takes_sums && (int32 || ends_row || &(lane[1:0] | span));
  end

  always_ff @(posedge clk_i) begin
    if (takes_sums) begin
      write_q <= '{
          addr: head.target.addr + (int32 ? addr_t'(lane) : addr_t'(lane) >> 2),
          strobe: bytes_in_use(ends_row && !int32, head.target.final_lane[1:0]),
          ends_run: head.target.ends_run && ends_row
      };
    end
  end

  for (genvar b = 0; b < WordBytes; b++) begin : gen_sums
    word_t sum;

    // Lanes are taken in aligned groups, so an OR finds each member.
    assign sum = head.words[lane|lane_t'(b)];

    always_ff @(posedge clk_i) begin
      if (takes_sums) sums_q[b] <= relu_i && sum[31] ? '0 : sum;
    end

    assign saturated[8*b+:8] = saturate(sums_q[b]);
  end

  assign plain = int32 ? sums_q[0] : saturated;

  if (HasRequantiser) begin : gen_requantiser
    word_t [T-1:0] row_scales_q;
    word_t scales_q[RequantLanes], data;
    write_t write;
    logic [1:0] first_byte_q;
    logic requantised, has_sums_q, valid;

    assign requantised = result_i == ResultRequantised;

    always_ff @(posedge clk_i) begin
      if (head_valid && head.scales) row_scales_q <= head.words;
      if (takes_sums) begin
        first_byte_q <= lane[1:0];
        for (int l = 0; l < RequantLanes; l++) scales_q[l] <= row_scales_q[lane|lane_t'(l)];
      end
    end

    always_ff @(posedge clk_i) begin
      if (!rst_ni) has_sums_q <= 1'b0;
      else if (ready_i) has_sums_q <= takes_sums;
    end

    stream_requant_lanes u_lanes (
      .clk_i,
      .rst_ni,
      .enable_i    (ready_i && requantised),
      .unsigned_i,
      .zero_i,
      .valid_i     (has_sums_q),
      .ends_word_i (ends_word_q),
      .first_byte_i(first_byte_q),
      .write_i     (write_q),
      .sums_i      (sums_q[0:RequantLanes-1]),
      .scales_i    (scales_q),
      .valid_o     (valid),
      .write_o     (write),
      .data_o      (data)
    );

    assign valid_o = requantised ? valid : ends_word_q;
    assign write_o = requantised ? write : write_q;
    assign data_o  = requantised ? data : plain;
  end else begin : gen_plain
    assign valid_o = ends_word_q;
    assign write_o = write_q;
    assign data_o  = plain;

    logic unused_requantiser;
    assign unused_requantiser = ^{unsigned_i, zero_i};
  end

endmodule
