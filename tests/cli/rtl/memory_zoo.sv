// Exercises one memory of each kind that synthesis maps, and holds `done` back by a checksum of
// all that was read. A cell model that errs anywhere changes the cycle count.
module memory_zoo (
    input  logic clk_i,
    input  logic rst_ni,
    input  logic start_i,
    input  logic done_i,
    output logic done_o
);
  localparam int SumWidth = 72;

  logic [71:0] noise_q;
  logic [11:0] age_q;
  logic [SumWidth-1:0] sum_q;
  logic [7:0] wait_q;
  logic finished_q;

  // Few addresses, so that reads meet writes, but spread over the whole depth.
  logic [13:0] here, there;
  assign here  = {noise_q[2], 11'b0, noise_q[1:0]} | {1'b0, {11{noise_q[3]}}, 2'b0};
  assign there = {noise_q[22], 11'b0, noise_q[21:20]} | {1'b0, {11{noise_q[23]}}, 2'b0};

  logic [71:0] wide[512], wide_q;
  logic [17:0] write_first[1024], write_first_q;
  logic [31:0] bytes[1024], bytes_q;
  logic thin[16384], thin_q;
  logic [7:0] shallow[64], shallow_q;
  logic [15:0] rom[2048], rom_q;

  initial for (int i = 0; i < 2048; i++) rom[i] = 16'(i * i * 7 + 13);

  always_ff @(posedge clk_i) begin
    if (noise_q[30]) wide[here[8:0]] <= noise_q;
    wide_q <= wide[there[8:0]];
    if (noise_q[31]) write_first[here[9:0]] <= noise_q[57:40];
    write_first_q <= noise_q[31] ? noise_q[57:40] : write_first[here[9:0]];
    for (int i = 0; i < 4; i++) if (noise_q[32+i]) bytes[here[9:0]][8*i+:8] <= noise_q[40+8*i+:8];
    if (noise_q[36]) bytes_q <= bytes[there[9:0]];
    if (noise_q[37]) thin[here] <= noise_q[50];
    thin_q <= thin[there];
    if (noise_q[38]) shallow[here[5:0]] <= noise_q[67:60];
    shallow_q <= shallow[there[5:0]];
    rom_q <= rom[noise_q[10:0]];
  end

  always_ff @(posedge clk_i) begin
    noise_q <= {noise_q[70:0], noise_q[71] ^ noise_q[65] ^ noise_q[24] ^ noise_q[18]};
    age_q <= age_q + 1'b1;
    sum_q <= {sum_q[SumWidth-2:0], sum_q[SumWidth-1]} ^ wide_q ^
        SumWidth'({thin_q, shallow_q, write_first_q, bytes_q ^ 32'(rom_q)});
    if (done_i) finished_q <= 1'b1;
    if (age_q == 12'd500) for (int i = 0; i < 8; i++) wait_q[i] <= ^sum_q[9*i+:9];
    done_o <= finished_q && age_q >= 12'd512 + 12'(wait_q);
    if (start_i || !rst_ni) begin
      noise_q <= 72'h9e3779b97f4a7c15f3;
      {age_q, sum_q, finished_q, done_o} <= '0;
    end
  end
endmodule
