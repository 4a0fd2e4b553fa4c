// The machine under test as the testbench sees it: pointers to the pins of a Verilated model.
#pragma once

#include <cstddef>
#include <cstdint>

class VerilatedContext;
class VerilatedVcdC;

namespace tandem {

struct AddressPins {
  const uint8_t* valid;
  uint8_t* ready;
  const uint32_t* address;
  const uint8_t* length;
  const uint8_t* size;
  const uint8_t* burst;
};

struct ReadPins {
  const char* name;
  AddressPins address;
  uint8_t* valid;
  const uint8_t* ready;
  void* data;
  uint8_t* last;
  size_t word_bytes;
};

struct WritePins {
  const char* name;
  AddressPins address;
  const uint8_t* valid;
  uint8_t* ready;
  const void* data;
  const uint8_t* last;
  size_t word_bytes;
  const void* strobes;
  uint8_t* response_valid;
  const uint8_t* response_ready;
};

struct Device {
  uint8_t* clock;
  uint8_t* reset_n;
  uint8_t* start;
  const uint8_t* done;
  const uint8_t* busy;
  ReadPins program, a, b;
  WritePins c;
  void (*settle)();
};

/// Creates the model and, if it was built to trace, attaches `waves`. Defined in device.inc.
Device make_device(VerilatedContext& context, VerilatedVcdC& waves);

}  // namespace tandem
