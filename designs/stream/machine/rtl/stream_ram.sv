// A memory with one write port and one read port. Read data follows a cycle after `read_i` and then
// holds; a read of the address being written gives the old contents.
module stream_ram #(
  parameter  int Width     = 32,
  parameter  int Depth     = 16,
  localparam int AddrWidth = $clog2(Depth)
) (
  input  logic                 clk_i,
  input  logic                 write_i,
  input  logic [AddrWidth-1:0] write_addr_i,
  input  logic [Width-1:0]     write_data_i,
  input  logic                 read_i,
  input  logic [AddrWidth-1:0] read_addr_i,
  output logic [Width-1:0]     read_data_o
);

  logic [Width-1:0] words_q[Depth];

  always_ff @(posedge clk_i) begin
    if (write_i) words_q[write_addr_i] <= write_data_i;
    if (read_i) read_data_o <= words_q[read_addr_i];
  end

endmodule
