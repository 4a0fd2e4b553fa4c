// Delays a value by `Depth` enabled cycles.
module stream_delay #(
  parameter int Width = 1,
  parameter int Depth = 1,
  parameter bit Reset = 1'b0  // needed only for valid bits
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  input  logic             enable_i,
  input  logic [Width-1:0] data_i,
  output logic [Width-1:0] data_o
);

  for (genvar i = 0; i < Depth; i++) begin : gen_stages
    logic [Width-1:0] data_d, data_q;

    if (i == 0) begin : gen_first
      assign data_d = data_i;
    end else begin : gen_later
      assign data_d = gen_stages[i-1].data_q;
    end

    always_ff @(posedge clk_i) begin
      if (Reset && !rst_ni) data_q <= '0;
      else if (enable_i) data_q <= data_d;
    end
  end

  assign data_o = gen_stages[Depth-1].data_q;

endmodule
