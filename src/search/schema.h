#pragma once

#include <string_view>

namespace tandem::search {

/// The tables of a run store. docs/search.md describes them for users who query it.
inline constexpr std::string_view kRunSchema = R"(
CREATE TABLE run (id INTEGER PRIMARY KEY CHECK (id = 1), info TEXT NOT NULL);
CREATE TABLE files (
  owner TEXT NOT NULL,  -- 'design', or 'candidate 7' or 'workspace NAME' for changes to machine/
  path TEXT NOT NULL,
  bytes TEXT,           -- null for a deleted file
  PRIMARY KEY (owner, path));
CREATE TABLE candidates (
  id INTEGER PRIMARY KEY,
  machine_hash TEXT NOT NULL UNIQUE,
  author TEXT NOT NULL,
  summary TEXT NOT NULL,
  knobs TEXT,
  outcome TEXT NOT NULL DEFAULT 'pending',
  gate TEXT,
  total TEXT,
  primary_costs TEXT,
  secondary_costs TEXT,
  obstacles TEXT,
  finished REAL);
CREATE TABLE results (
  id INTEGER PRIMARY KEY REFERENCES candidates,
  evaluation TEXT NOT NULL,
  diff TEXT NOT NULL,
  tools TEXT NOT NULL,
  log TEXT NOT NULL);
CREATE TABLE calls (
  id INTEGER PRIMARY KEY REFERENCES spend,
  worker INTEGER NOT NULL,
  iteration INTEGER NOT NULL,
  agent TEXT NOT NULL,
  model TEXT NOT NULL,
  outcome TEXT NOT NULL,
  note TEXT NOT NULL DEFAULT '',
  candidate INTEGER REFERENCES candidates,
  started REAL NOT NULL,
  ended REAL,
  prompt TEXT NOT NULL,
  transcript TEXT NOT NULL DEFAULT '');
)";

/// The spend ledger, in a run store and in the file that runs share. Amounts are in millionths of
/// a dollar, so that sums are exact.
inline constexpr std::string_view kSpendSchema = R"(
CREATE TABLE spend (
  id INTEGER PRIMARY KEY,
  run TEXT NOT NULL,
  reserved INTEGER NOT NULL,
  cost INTEGER)  -- null until it is settled
)";

}  // namespace tandem::search
