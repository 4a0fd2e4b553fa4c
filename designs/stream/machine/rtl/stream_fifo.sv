// A queue whose places are reserved ahead, so that a pipeline that feeds it never has to stall. An
// entry pushed in cycle t is at the head from cycle t + 3, and one can leave in every cycle.
module stream_fifo #(
  parameter int Width = 32,
  parameter int Depth = 16   // a power of two
) (
  input  logic             clk_i,
  input  logic             rst_ni,

  output logic             has_space_o,
  input  logic             reserve_i,    // only while has_space_o
  input  logic             push_i,       // with its reserve_i, or later
  input  logic [Width-1:0] data_i,

  output logic             valid_o,
  input  logic             ready_i,
  output logic [Width-1:0] data_o
);

  logic [$clog2(Depth)-1:0] write_addr_q, read_addr_q;
  logic [Width-1:0] read_data;
  logic has_entry, read, read_valid_q, head_free;

  assign head_free = !valid_o || ready_i;
  assign read      = has_entry && (!read_valid_q || head_free);

  stream_credit #(.Most(Depth), .Initial(Depth)) u_space (
    .clk_i, .rst_ni, .give_i(read), .take_i(reserve_i), .any_o(has_space_o)
  );

  stream_credit #(.Most(Depth)) u_entries (
    .clk_i, .rst_ni, .give_i(push_i), .take_i(read), .any_o(has_entry)
  );

  stream_ram #(.Width(Width), .Depth(Depth)) u_ram (
    .clk_i,
    .write_i     (push_i),
    .write_addr_i(write_addr_q),
    .write_data_i(data_i),
    .read_i      (read),
    .read_addr_i (read_addr_q),
    .read_data_o (read_data)
  );

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      write_addr_q <= '0;
      read_addr_q  <= '0;
      read_valid_q <= 1'b0;
      valid_o      <= 1'b0;
    end else begin
      if (push_i) write_addr_q <= write_addr_q + 1'b1;
      if (read) read_addr_q <= read_addr_q + 1'b1;
      read_valid_q <= read || (read_valid_q && !head_free);
      if (head_free) valid_o <= read_valid_q;
    end
  end

  // A block RAM's output takes most of a cycle, so the head is a register of its own.
  always_ff @(posedge clk_i) begin
    if (head_free && read_valid_q) data_o <= read_data;
  end

endmodule
