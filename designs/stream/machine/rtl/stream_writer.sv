// An AXI write master that moves a word a cycle. `done_o` is high for one cycle, two cycles after
// the response to a run's last write.
module stream_writer import stream_pkg::*; (
  input  logic    clk_i,
  input  logic    rst_ni,

  input  logic    valid_i,
  output logic    ready_o,
  input  write_t  write_i,
  input  word_t   data_i,

  output logic    awvalid_o,
  input  logic    awready_i,
  output addr_t   awaddr_o,
  output logic    wvalid_o,
  input  logic    wready_i,
  output word_t   wdata_o,
  output strobe_t wstrb_o,
  input  logic    bvalid_i,

  output logic    done_o
);

  localparam int PendingBits = 8;

  logic [PendingBits:0] pending_q;  // writes with no response yet; the top bit stops further ones
  logic address_ready, data_ready, accept, draining_q, drained;

  assign ready_o = address_ready && data_ready && !pending_q[PendingBits];
  assign accept  = valid_i && ready_o;
  assign drained = draining_q && pending_q == '0;

  stream_slice #(.Width($bits(addr_t))) u_address (
    .clk_i,
    .rst_ni,
    .valid_i(accept),
    .ready_o(address_ready),
    .data_i (write_i.addr),
    .valid_o(awvalid_o),
    .ready_i(awready_i),
    .data_o (awaddr_o)
  );

  stream_slice #(.Width($bits(strobe_t) + $bits(word_t))) u_data (
    .clk_i,
    .rst_ni,
    .valid_i(accept),
    .ready_o(data_ready),
    .data_i ({write_i.strobe, data_i}),
    .valid_o(wvalid_o),
    .ready_i(wready_i),
    .data_o ({wstrb_o, wdata_o})
  );

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      pending_q  <= '0;
      draining_q <= 1'b0;
      done_o     <= 1'b0;
    end else begin
      if (accept != bvalid_i) pending_q <= pending_q + (bvalid_i ? '1 : $bits(pending_q)'(1));
      draining_q <= (accept && write_i.ends_run) || (draining_q && !drained);
      done_o     <= drained;
    end
  end

endmodule
