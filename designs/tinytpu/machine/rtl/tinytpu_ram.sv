// A memory with one write port and one read port. Read data comes a cycle after its address, and
// is the old value if that row is being written.
module tinytpu_ram #(
  parameter int Width = 32,
  parameter int Rows  = 64
) (
  input  logic                    clk_i,
  input  logic                    write_i,
  input  logic [$clog2(Rows)-1:0] write_row_i,
  input  logic [       Width-1:0] write_data_i,
  input  logic [$clog2(Rows)-1:0] read_row_i,
  output logic [       Width-1:0] read_data_o
);
  logic [Width-1:0] storage[Rows];

  always_ff @(posedge clk_i) begin
    if (write_i) storage[write_row_i] <= write_data_i;
    read_data_o <= storage[read_row_i];
  end
endmodule
