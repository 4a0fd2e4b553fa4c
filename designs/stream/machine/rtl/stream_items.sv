// Puts the tables that a tile of weights needs ahead of it. The B loader fetches items in this
// order and the sequencer uses them in it.
module stream_items import stream_pkg::*; (
  input  logic        clk_i,
  input  logic        launch_i,
  input  table_mask_t wanted_i,  // holds until the weights are finished
  input  logic        finish_i,  // item_o is finished
  output item_e       item_o
);

  table_mask_t finished_q, pending;

  assign pending = wanted_i & ~finished_q;

  always_comb begin
    item_o = ItemWeights;
    for (int i = NumTables - 1; i >= 0; i--) begin
      if (pending[i]) item_o = item_e'(i);
    end
  end

  always_ff @(posedge clk_i) begin
    if (launch_i || (finish_i && pending == '0)) finished_q <= '0;
    else if (finish_i) finished_q <= finished_q | (table_mask_t'(1) << item_o);
  end

endmodule
