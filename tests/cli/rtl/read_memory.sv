// A read-only AXI slave with no latency: a burst's first word comes a cycle after its address.
module read_memory #(
  parameter int Width = 32,
  parameter     File  = "words.hex"
) (
  input  logic             clk_i,
  input  logic             arvalid_i,
  input  logic [     31:0] araddr_i,
  input  logic [      7:0] arlen_i,
  output logic             rvalid_o,
  input  logic             rready_i,
  output logic [Width-1:0] rdata_o,
  output logic             rlast_o
);
  logic [Width-1:0] words[64];
  // Every word that has been asked for, in order, with a flag on the last of each burst.
  logic [Width:0] answers[256];
  logic [7:0] asked, answered;

  initial begin
    $readmemh(File, words);
    {asked, answered} = '0;
  end

  assign rvalid_o = asked != answered;
  assign {rlast_o, rdata_o} = answers[answered];

  always @(posedge clk_i) begin
    if (rvalid_o && rready_i) answered <= answered + 1'b1;
    if (arvalid_i) begin
      for (int beat = 0; beat <= arlen_i; beat++) begin
        answers[asked+8'(beat)] <= {8'(beat) == arlen_i, words[araddr_i/(Width/8)+beat]};
      end
      asked <= asked + arlen_i + 1'b1;
    end
  end
endmodule
