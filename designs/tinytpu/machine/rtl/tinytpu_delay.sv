// Delays a value by Cycles of the cycles in which advance_i is high.
module tinytpu_delay #(
  parameter int Width  = 8,
  parameter int Cycles = 1
) (
  input  logic             clk_i,
  input  logic             advance_i,
  input  logic [Width-1:0] data_i,
  output logic [Width-1:0] data_o
);
  if (Cycles == 0) begin : gen_wire
    logic unused_clock;
    assign unused_clock = clk_i ^ advance_i;
    assign data_o = data_i;
  end else begin : gen_registers
    logic [Cycles*Width-1:0] line_q;

    always_ff @(posedge clk_i) begin
      if (advance_i) line_q <= (Cycles * Width)'({line_q, data_i});
    end
    assign data_o = line_q[Cycles*Width-1-:Width];
  end
endmodule
