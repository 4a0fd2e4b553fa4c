// A first-in first-out queue. A word pushed in one cycle is at data_o from the next.
//
// room_o promises space for a push that comes Latency cycles later, so a producer can start a
// pipelined read while room_o is high and never has to stall it.
module tinytpu_fifo #(
  parameter int Width   = 8,
  parameter int Depth   = 4,
  parameter int Latency = 0
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  output logic             room_o,
  input  logic             push_i,
  input  logic [Width-1:0] data_i,
  output logic             valid_o,
  input  logic             pop_i,
  output logic [Width-1:0] data_o
);
  localparam int PointerWidth = tinytpu_pkg::index_width(Depth);
  localparam int CountWidth = $clog2(Depth + 1);

  logic [Width-1:0] storage[2**PointerWidth];
  logic [PointerWidth-1:0] write_q, read_q;
  logic [CountWidth-1:0] count_q;

  assign room_o  = count_q < CountWidth'(Depth - Latency);
  assign valid_o = count_q != '0;
  assign data_o  = storage[read_q];

  always_ff @(posedge clk_i) begin
    if (push_i) storage[write_q] <= data_i;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      write_q <= '0;
      read_q  <= '0;
      count_q <= '0;
    end else begin
      if (push_i) write_q <= write_q + 1'b1;
      if (pop_i) read_q <= read_q + 1'b1;
      if (push_i != pop_i) count_q <= push_i ? count_q + 1'b1 : count_q - 1'b1;
    end
  end
endmodule
