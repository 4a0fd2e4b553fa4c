#include "grid/plan/assign_cells.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <map>
#include <ranges>

#include "core/error.h"
#include "grid/plan/cell_map.h"
#include "grid/plan/shape.h"
#include "grid/plan/usage.h"

namespace tandem::grid::plan {
namespace {

/// A Use in half the space: a large plan has tens of millions.
struct Touch {
  std::int32_t word = 0;
  std::uint32_t phase : 31 = 0;
  std::uint32_t exposed : 1 = 0;
  float count = 0;
};

/// One value of one word, from its first top-level phase to its last.
struct Life {
  std::int32_t word = 0;
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  float uses = 0;
  Rank rank = kNoRank;
};

/// `newest` is scratch with an entry for each word. It needs no clearing, as a stale entry names a
/// life of some other word.
std::vector<Life> lives_of(const std::deque<Touch>& touches, std::vector<std::uint32_t>& newest) {
  std::vector<Life> lives;
  for (const Touch& touch : touches) {
    std::uint32_t& index = newest[touch.word];
    const bool known = index < lives.size() && lives[index].word == touch.word;
    if (!known || (lives[index].last != touch.phase && touch.exposed == 0)) {
      index = static_cast<std::uint32_t>(lives.size());
      lives.push_back({.word = touch.word, .first = touch.phase});
    }
    lives[index].last = touch.phase;
    lives[index].uses += touch.count;
  }
  return lives;
}

/// Gives each life in turn the cheapest cell that is free throughout, if there is one.
void fit(std::span<Life> lives, std::span<const std::uint32_t> births) {
  constexpr int kBits = 64;
  constexpr int kBlocks = kTileWords / kBits;
  // Two lives overlap only if one spans the other's birth, so only births need a row.
  std::vector<std::array<std::uint64_t, kBlocks>> taken(births.size());
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> full_blocks;
  std::span<std::array<std::uint64_t, kBlocks>> rows;
  int* block = nullptr;
  const Life* previous = nullptr;
  for (Life& life : lives) {
    if (previous == nullptr || previous->first != life.first || previous->last != life.last) {
      const auto from = std::ranges::lower_bound(births, life.first) - births.begin();
      const auto to = std::ranges::upper_bound(births, life.last) - births.begin();
      rows = std::span(taken).subspan(from, to - from);
      block = &full_blocks[{life.first, life.last}];
    }
    previous = &life;
    int bit = kBits;
    for (; *block < kBlocks; ++*block) {
      std::uint64_t busy = 0;
      for (const auto& row : rows) busy |= row[*block];
      bit = std::countr_one(busy);
      if (bit < kBits) break;
    }
    if (bit == kBits) continue;
    for (auto& row : rows) row[*block] |= std::uint64_t{1} << bit;
    life.rank = *block * kBits + bit;
  }
}

/// Finds cells for the lives that fit() left without, and moves as few others as it can. In order
/// of birth any free cell will do, so this fails only if the tile is truly too small.
bool fit_the_rest(std::span<Life> lives) {
  constexpr Rank kLeastCheapRank = kTileWords / 8;
  std::vector<std::uint32_t> free_from(kTileWords);
  for (const auto born : lives | std::views::chunk_by([](const Life& a, const Life& b) {
                           return a.first == b.first;
                         })) {
    const auto take = [&](Life& life, Rank rank) {
      if (free_from[rank] > life.first) return false;
      free_from[rank] = life.last + 1;
      life.rank = rank;
      return true;
    };
    std::vector<Life*> displaced;
    for (Life& life : born) {
      if (life.rank == kNoRank || !take(life, life.rank)) displaced.push_back(&life);
    }
    // A value that is seldom used takes the farthest cell, where it is least in the way.
    Rank nearest = 0;
    Rank farthest = kTileWords - 1;
    for (Life* life : displaced) {
      const bool is_hot = life->rank != kNoRank && life->rank <= kLeastCheapRank;
      do {
        if (nearest > farthest) return false;
      } while (!take(*life, is_hot ? nearest++ : farthest--));
    }
  }
  return true;
}

/// `lives` come in order of birth.
void choose_cells(Tile tile, std::vector<Life>& lives) {
  std::vector<std::uint32_t> births;
  for (const Life& life : lives) {
    if (births.empty() || births.back() != life.first) births.push_back(life.first);
  }
  std::ranges::stable_sort(lives, std::greater{}, &Life::uses);
  fit(lives, births);
  std::ranges::stable_sort(lives, {}, &Life::first);
  if (!std::ranges::contains(lives, kNoRank, &Life::rank) || fit_the_rest(lives)) return;
  throw TooLarge(
      fmt::format("{} needs more than its {} cells at once", name_of_tile(tile), kTileWords));
}

void add_bindings(Tile tile, std::span<const Life> lives, std::vector<Place>& places) {
  std::vector<Int> words;
  std::vector<Int> ranks;
  for (size_t index = 0; index < lives.size(); ++index) {
    words.push_back(lives[index].word);
    ranks.push_back(lives[index].rank);
    if (index + 1 < lives.size() && lives[index + 1].first == lives[index].first) continue;
    places[lives[index].first].bindings.push_back({tile, runs_of(words), runs_of(ranks)});
    words.clear();
    ranks.clear();
  }
}

}  // namespace

Plan assign_cells(Plan plan) {
  check_shape(plan);
  PerTile<std::deque<Touch>> touches;
  Usage usage(plan);
  for (std::uint32_t phase = 0; phase < plan.body.size(); ++phase) {
    usage.visit(phase, [&](const Usage::Batch& batch) {
      std::deque<Touch>& list = touches[batch.tile];
      for (const Use& use : batch.uses) {
        list.push_back({.word = static_cast<std::int32_t>(use.word),
                        .phase = phase,
                        .exposed = use.exposed ? 1U : 0U,
                        .count = static_cast<float>(use.count)});
      }
    });
  }

  std::vector<Place> places(plan.body.size());
  std::vector<std::uint32_t> newest(plan.words);
  for (const Tile tile : touches.tiles()) {
    std::vector<Life> lives = lives_of(std::exchange(touches[tile], {}), newest);
    choose_cells(tile, lives);
    add_bindings(tile, lives, places);
  }

  std::vector<Phase> body;
  for (size_t index = 0; index < places.size(); ++index) {
    if (!places[index].bindings.empty()) body.push_back({std::move(places[index])});
    body.push_back(std::move(plan.body[index]));
  }
  plan.body = std::move(body);
  return plan;
}

}  // namespace tandem::grid::plan
