// A register stage on a valid/ready channel, with no combinational path in either direction. It
// adds one cycle and passes an item in every cycle.
module stream_slice #(
  parameter int Width = 32
) (
  input  logic             clk_i,
  input  logic             rst_ni,

  input  logic             valid_i,
  output logic             ready_o,
  input  logic [Width-1:0] data_i,

  output logic             valid_o,
  input  logic             ready_i,
  output logic [Width-1:0] data_o
);

  // Catches the item that arrives in the cycle in which the output stalls. Full when !ready_o.
  logic [Width-1:0] spare_q;
  logic output_free;

  assign output_free = !valid_o || ready_i;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      valid_o <= 1'b0;
      ready_o <= 1'b1;
    end else if (output_free) begin
      valid_o <= valid_i || !ready_o;
      ready_o <= 1'b1;
    end else if (valid_i) begin
      ready_o <= 1'b0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (ready_o) spare_q <= data_i;
    if (output_free) data_o <= ready_o ? data_i : spare_q;
  end

endmodule
