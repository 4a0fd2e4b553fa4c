// Copies the program image on chip in one burst, eight words a cycle, and serves instructions.
//
// The first beat is the header: header_o pulses with its spans, and length_o holds from then on.
// loaded_o pulses with the last beat. words_o follows pc_i within the cycle.
module tinytpu_program_memory
  import tinytpu_pkg::*;
(
  input  logic           clk_i,
  input  logic           rst_ni,
  input  logic           start_i,
  output logic           arvalid_o,
  input  logic           arready_i,
  output logic   [  7:0] arlen_o,
  input  logic           rvalid_i,
  input  logic   [511:0] rdata_i,
  input  logic           rlast_i,
  output logic           header_o,
  output count_t         span_a_o,
  output count_t         span_b_o,
  output pc_t            length_o,
  output logic           loaded_o,
  input  pc_t            pc_i,
  output logic   [127:0] words_o
);
  localparam int Lines = (MaxStatic + 3) / 4;  // a beat holds four instructions
  localparam int LineWidth = index_width(Lines);

  logic [511:0] lines[2**LineWidth];
  logic [511:0] line;
  logic [LineWidth-1:0] next_line_q;
  logic header_next_q;

  assign arlen_o = 8'(Lines);
  assign header_o = rvalid_i && header_next_q;
  assign span_a_o = rdata_i[7*64+:$bits(count_t)];
  assign span_b_o = rdata_i[7*64+16+:$bits(count_t)];
  assign loaded_o = rvalid_i && rlast_i;

  assign line = lines[LineWidth'(pc_i >> 2)];
  assign words_o = line[{pc_i[1:0], 7'd0}+:128];

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      arvalid_o <= 1'b0;
      header_next_q <= 1'b1;
    end else begin
      arvalid_o <= start_i || (arvalid_o && !arready_i);
      if (rvalid_i) header_next_q <= rlast_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (header_o) begin
      length_o <= rdata_i[PcWidth-1:0];
      next_line_q <= '0;
    end else if (rvalid_i) begin
      lines[next_line_q] <= rdata_i;
      next_line_q <= next_line_q + 1'b1;
    end
  end
endmodule
