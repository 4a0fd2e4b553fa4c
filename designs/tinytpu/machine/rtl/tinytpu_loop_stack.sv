// One frame for each open loop. Level 0 is the outermost.
//
// open_i pushes a frame. close_i ends a trip of the innermost loop: if again_o is high its index
// goes up and control must return to body_o, and otherwise the frame is popped.
module tinytpu_loop_stack
  import tinytpu_pkg::*;
(
  input  logic                                  clk_i,
  input  logic                                  rst_ni,
  input  logic                                  open_i,
  input  count_t                                trips_i,
  input  pc_t                                   body_i,
  input  logic                                  close_i,
  output logic                                  again_o,
  output pc_t                                   body_o,
  output logic   [LoopDepth*$bits(count_t)-1:0] indices_o
);
  logic [LoopDepth:0] depth_q;  // one-hot: bit n is set while n loops are open
  logic [LoopDepth-1:0] trips_left;
  logic [LoopDepth*PcWidth-1:0] bodies;

  for (genvar level = 0; level < LoopDepth; level++) begin : gen_frame
    count_t index_q, last_index_q;
    pc_t body_q;

    always_ff @(posedge clk_i) begin
      if (open_i && depth_q[level]) begin
        index_q <= '0;
        last_index_q <= trips_i - 1'b1;
        body_q <= body_i;
      end else if (close_i && depth_q[level+1]) begin
        index_q <= index_q + 1'b1;
      end
    end

    assign trips_left[level] = index_q != last_index_q;
    assign bodies[level*PcWidth+:PcWidth] = depth_q[level+1] ? body_q : '0;
    assign indices_o[level*$bits(count_t)+:$bits(count_t)] = index_q;
  end

  assign again_o = |(trips_left & depth_q[LoopDepth:1]);

  always_comb begin
    body_o = '0;
    for (int level = 0; level < LoopDepth; level++) body_o |= bodies[level*PcWidth+:PcWidth];
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) depth_q <= (LoopDepth + 1)'(1);
    else if (open_i) depth_q <= depth_q << 1;
    else if (close_i && !again_o) depth_q <= depth_q >> 1;
  end
endmodule
