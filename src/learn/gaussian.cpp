#include "learn/gaussian.h"

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "grid/placement.h"
#include "grid/plan/builder.h"
#include "learn/gaussian_kernels.h"

namespace tandem::learn {
namespace {

using grid::Array;
using grid::Index;
using grid::kCentre;
using grid::kColumns;
using grid::Tile;

constexpr std::int64_t kImages = 1000;  // to train on, and again to label
constexpr std::int64_t kFirstLabel = kImages * kPixels;
constexpr std::int64_t kFirstTestPixel = kFirstLabel + kImages;
constexpr std::int64_t kInputWords = kFirstTestPixel + (kImages * kPixels);
constexpr std::int64_t kMaxGroup = 20;
constexpr std::int64_t kFewestTiles =
    2;  // one could not hold the test images beside the training images

std::string metadata_of(const GaussianSettings& settings) {
  return to_text({{"learner", "gaussian"},
                  {"train_images", settings.train_images},
                  {"group", settings.group},
                  {"tiles", settings.tiles}});
}

grid::Program serial_program(const GaussianSettings& settings) {
  grid::Builder b;
  GaussianKernels kernels(b, settings);
  const auto receive = [&](const Array& kept, std::int64_t words) {
    b.loop("kept", kept.words, [&](const Index& i) { b.recv(kept[i]); });
    b.loop("dropped", words - kept.words, [&](const Index&) { b.recv(kernels.scratch); });
  };
  kernels.prepare();
  receive(kernels.train_pixels, kImages * kPixels);
  receive(kernels.train_labels, kImages);
  kernels.train();
  b.loop("query", kImages, [&](const Index&) {
    b.loop("p", kPixels, [&](const Index& p) { b.recv(kernels.image[p]); });
    kernels.classify(kernels.image[0], kernels.label);
    b.send(kernels.label);
  });
  b.metadata(metadata_of(settings));
  return b.finish();
}

Tile port_of(std::int64_t tape_word) {
  return {.i = static_cast<int>(tape_word % kColumns), .j = 0};
}

/// The links between a tile and the ports of an image's pixels and of its label, in or out.
int links_to(Tile tile, std::int64_t first_pixel, std::int64_t label) {
  int links = grid::links_between(tile, port_of(label));
  for (std::int64_t p = 0; p < kPixels; ++p)
    links += grid::links_between(tile, port_of(first_pixel + p));
  return links;
}

/// The centre trains on the images that arrive near it, and the rest are dropped at their ports.
/// The model is then copied along row 0, and each test image is labelled by the tile nearest its
/// ports.
class PlanWriter {
 public:
  explicit PlanWriter(const GaussianSettings& settings)
      : settings_(settings), layout_(settings), words_(layout_.builder.finish()) {
    for (std::int64_t index = 0; index < settings.tiles; ++index) {
      workers_.push_back(
          {.tile = {.i = static_cast<int>(((2 * index) + 1) * kColumns / (2 * settings.tiles)),
                    .j = 0}});
    }
  }

  grid::plan::Plan write() && {
    choose_training_images();
    assign_test_images();
    take_input();
    plan_.compute(kCentre, kernel([](Layout& layout) { layout.kernels.train(); }));
    share_model();
    for (const Worker& worker : workers_) classify_on(worker);
    give_output();
    plan_.metadata(metadata_of(settings_));
    return plan_.finish();
  }

 private:
  /// Each tile has its own copy of these words, and cells for those that it uses.
  struct Layout {
    explicit Layout(const GaussianSettings& settings) : kernels(builder, settings) {}

    grid::Builder builder;
    GaussianKernels kernels;
    Array test_pixels = builder.region("test_pixels", kImages* kPixels);
    Array answers = builder.region("answers", kImages);
    Array port = builder.region("port", (kInputWords / kColumns) + 1);
  };

  struct Worker {
    Tile tile;
    std::vector<std::int64_t> images;
  };

  struct Destination {
    Tile tile;
    std::int64_t word = 0;
  };

  [[nodiscard]] std::int64_t word(const Array& array, std::int64_t index) const {
    return grid::plan::word_of(words_, array, index);
  }

  std::size_t kernel(const std::function<void(Layout&)>& write) {
    Layout layout(settings_);
    layout.kernels.prepare();
    write(layout);
    return plan_.kernel(layout.builder.finish());
  }

  void route_pixels(std::int64_t first_pixel, Tile tile, const Array& array, std::int64_t slot) {
    for (std::int64_t p = 0; p < kPixels; ++p)
      input_[first_pixel + p] = {tile, word(array, (kPixels * slot) + p)};
  }

  void choose_training_images() {
    std::vector<std::int64_t> images(kImages);
    std::ranges::iota(images, 0);
    std::ranges::stable_sort(
        images, {}, [](std::int64_t n) { return links_to(kCentre, kPixels * n, kFirstLabel + n); });
    for (std::int64_t slot = 0; slot < settings_.images_used(); ++slot) {
      route_pixels(kPixels * images[slot], kCentre, layout_.kernels.train_pixels, slot);
      input_[kFirstLabel + images[slot]] = {kCentre, word(layout_.kernels.train_labels, slot)};
    }
  }

  void assign_test_images() {
    for (std::int64_t n = 0; n < kImages; ++n) {
      const std::int64_t first_pixel = kFirstTestPixel + (kPixels * n);
      Worker& worker = *std::ranges::min_element(
          workers_, {}, [&](const Worker& w) { return links_to(w.tile, first_pixel, n); });
      route_pixels(first_pixel, worker.tile, layout_.test_pixels, std::ssize(worker.images));
      worker.images.push_back(n);
    }
  }

  void take_input() {
    const auto must_move = [&](std::int64_t k) {
      return input_[k] && input_[k]->tile != port_of(k);
    };
    const auto held_at = [&](std::int64_t k) {
      return word(layout_.port, input_[k] ? 1 + (k / kColumns) : 0);
    };
    for (std::int64_t k = 0; k < kInputWords; ++k)
      plan_.receive(k, port_of(k), input_[k] && !must_move(k) ? input_[k]->word : held_at(k));
    for (std::int64_t k = 0; k < kInputWords; ++k) {
      if (must_move(k)) plan_.move(port_of(k), held_at(k), {input_[k]->tile}, input_[k]->word);
    }
  }

  void share_model() {
    std::vector<Tile> tiles;
    for (const Worker& worker : workers_) {
      if (worker.tile != kCentre && !worker.images.empty()) tiles.push_back(worker.tile);
    }
    const Array& model = layout_.kernels.model;
    for (std::int64_t index = GaussianKernels::kMoments; index < model.words; ++index)
      plan_.move(kCentre, word(model, index), tiles, word(model, index));
  }

  void classify_on(const Worker& worker) {
    if (worker.images.empty()) return;
    const auto [entry, is_new] = classifiers_.try_emplace(worker.images.size());
    if (is_new) {
      entry->second = kernel([&](Layout& layout) {
        layout.builder.loop("query", std::ssize(worker.images), [&](const Index& n) {
          layout.kernels.classify(layout.test_pixels[kPixels * n], layout.answers[n]);
        });
      });
    }
    plan_.compute(worker.tile, entry->second);
  }

  void give_output() {
    std::vector<std::int64_t> sent_from(kImages);
    for (const Worker& worker : workers_) {
      for (std::int64_t slot = 0; const std::int64_t n : worker.images) {
        const std::int64_t answer = word(layout_.answers, slot++);
        sent_from[n] = worker.tile == port_of(n) ? answer : word(layout_.port, n / kColumns);
        if (worker.tile != port_of(n)) plan_.move(worker.tile, answer, {port_of(n)}, sent_from[n]);
      }
    }
    for (std::int64_t n = 0; n < kImages; ++n) plan_.send(port_of(n), sent_from[n], n);
  }

  const GaussianSettings& settings_;
  Layout layout_;
  grid::Program words_;  // the layout's regions, linked
  std::vector<Worker> workers_;
  std::vector<std::optional<Destination>> input_ =
      std::vector<std::optional<Destination>>(kInputWords);
  std::map<std::size_t, std::size_t> classifiers_;  // kernels, by their number of images
  grid::plan::PlanBuilder plan_;
};

}  // namespace

grid::plan::Runnable gaussian_learner(const GaussianSettings& settings) {
  if (settings.group < 1 || settings.group > kMaxGroup)
    bad_input("group is {}, but must be in 1..{}", settings.group, kMaxGroup);
  if (settings.train_images < settings.group || settings.train_images > kImages) {
    bad_input("train_images is {}, but must be in {}..{}", settings.train_images, settings.group,
              kImages);
  }
  if (settings.tiles == 0) return serial_program(settings);
  if (settings.tiles < kFewestTiles || settings.tiles > kColumns)
    bad_input("tiles is {}, but must be 0, or in {}..{}", settings.tiles, kFewestTiles, kColumns);
  return PlanWriter(settings).write();
}

}  // namespace tandem::learn
