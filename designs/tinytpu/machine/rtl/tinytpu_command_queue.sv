// The front of every unit: queues its commands and walks the oldest one over its rows.
//
// While valid_o is high the unit works on row row_o of command_o. step_i moves to the next row or,
// after the last, to the next command with no idle cycle. With leave_i, the step skips the rest.
module tinytpu_command_queue
  import tinytpu_pkg::*;
#(
  parameter int Width = 8
) (
  input  logic               clk_i,
  input  logic               rst_ni,
  output logic               room_o,
  input  logic               push_i,
  input  logic   [Width-1:0] command_i,
  input  count_t             rows_i,
  output logic               valid_o,
  output logic   [Width-1:0] command_o,
  output count_t             row_o,
  output count_t             last_row_o,
  input  logic               step_i,
  input  logic               leave_i,
  output logic               idle_o
);
  logic waiting, take_next;
  logic [Width+$bits(count_t)-1:0] oldest;

  tinytpu_fifo #(
    .Width(Width + $bits(count_t)),
    .Depth(QueueDepth)
  ) u_waiting (
    .clk_i,
    .rst_ni,
    .room_o,
    .push_i,
    .data_i ({command_i, rows_i - 1'b1}),
    .valid_o(waiting),
    .pop_i  (waiting && take_next),
    .data_o (oldest)
  );

  assign take_next = !valid_o || (step_i && (leave_i || row_o == last_row_o));
  assign idle_o = !valid_o && !waiting;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) valid_o <= 1'b0;
    else if (take_next) valid_o <= waiting;
  end

  always_ff @(posedge clk_i) begin
    if (take_next) begin
      {command_o, last_row_o} <= oldest;
      row_o <= '0;
    end else if (step_i) begin
      row_o <= row_o + 1'b1;
    end
  end
endmodule
