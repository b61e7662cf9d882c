// The kernels of the colour split. docs/gpu.md explains their steps.
//
// launch.rs mirrors the structures, and scripts/ptx.py compiles this file to kernel.ptx. Warps work
// alone: there is no barrier between them, and no branch around a warp operation depends on a lane.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;

constexpr u32 LANES = 32, ALL_LANES = ~0u;
constexpr u32 WARPS = 4;
constexpr u32 STAR_SETS = 16;
// The column of a parent whose nodes get no further queen.
constexpr u32 NO_COLUMN = 0xffff;
constexpr u32 CELLS_PER_BLOCK = 256;
// A table has fewer than 2^14 cells, and a weight is at most 2. If every cell is below this limit,
// a dot product therefore cannot wrap 64 bits.
constexpr u32 CELL_LIMIT = 1 << 24;

// A partial placement: the diagonals that it attacks.
struct alignas(8) Node {
  u32 sums, differences;
};

struct alignas(8) Span {
  u32 start, length;
};

// A parent is a set of odd columns with one column removed. Here and below, rows and columns are
// numbered within their parity.
struct alignas(4) Parent {
  u16 number, column;
};

struct Star {
  u8 path[16];
  // Each set's first extra row, then each set's second. A place without a set has one row twice.
  u8 last_rows[2 * STAR_SETS];
};

// Seeds to be extended by a star, and where their counts go.
struct alignas(16) Source {
  u32 star, first_cell;
  // A longer list might wrap a cell.
  u32 longest_list;
};

// The host sets this to zero before a pass.
struct Status {
  // For each row, the number of nodes for which the warps asked for room.
  u64 asked[16];
  u32 lacks_room, overflows;
};

// One more row, for every set of columns (blockIdx.x) and every source (blockIdx.y).
struct Step {
  const Source* sources;
  const Star* stars;
  const Parent* parents;
  // The lists before the step; the spans are by source, and then by set.
  const Node* nodes;
  const Span* spans;
  Status* status;
  // The row's place in the stars' paths.
  u32 depth;
  u32 sets, parent_sets, parents_per_set;
  // Both are at most 32 / parents_per_set.
  u32 sets_per_warp, lanes_per_parent;
  // The diagonals through the first row and the first odd column.
  u32 first_sum, first_difference;
};

struct Lists {
  Node* nodes;
  Span* spans;
  u32 room;
};

// What counting the last two queens needs.
struct Finish {
  // For each set, its open columns, in four bits each.
  const u64* open_columns;
  // For each set, one target for each pair of its open columns, padded to an even number. The high
  // 16 bits are the cell. The low 16 have a bit for each gap between the two rows that counts.
  const u32* targets;
  // A cell has a count for each set of a star.
  u32* cells;
  // The nodes that fit in a warp's shared memory. There must be at least 256, and at most 16384 so
  // that the counts fit 16 bits.
  u32 stage_room;
};

// Black has a table for each set of white's star, and white one for each set of black's.
struct Tile {
  u32 black_cell, white_cell, black_sets, white_sets;
};

struct Product {
  const Tile* tiles;
  const u32* cells;
  const u8* weights;
  // By tile, white's set and black's set.
  u64* sums;
  Status* status;
  u32 cells_per_table;
};

extern __shared__ Node stages[];

namespace {

__device__ __forceinline__ u32 lane() { return threadIdx.x % LANES; }

__device__ __forceinline__ u32 from_lane(u32 value, u32 which) {
  return __shfl_sync(ALL_LANES, value, which);
}

// Tells the compiler that a value is the same in all lanes, so that it drops its checks for lanes
// that have diverged.
__device__ __forceinline__ u32 agreed(u32 value) { return from_lane(value, 0); }

__device__ __forceinline__ u32 across(u32 value, u32 lane_bits) {
  return __shfl_xor_sync(ALL_LANES, value, lane_bits);
}

// One warp's sets. Each lane holds a parent: its list, and the queen that it is to get.
struct Strip {
  u32 first, sets;
  Span span;
  Node queen;

  __device__ __forceinline__ explicit Strip(const Step& step) : span{0, 0}, queen{0, 0} {
    first = (blockIdx.x * WARPS + agreed(threadIdx.x / LANES)) * step.sets_per_warp;
    sets = first < step.sets ? min(step.sets_per_warp, step.sets - first) : 0;
    if (lane() >= sets * step.parents_per_set) return;
    const Parent parent = step.parents[first * step.parents_per_set + lane()];
    span = step.spans[blockIdx.y * step.parent_sets + parent.number];
    if (parent.column == NO_COLUMN) return;
    const u32 row = step.stars[step.sources[blockIdx.y].star].path[step.depth];
    queen.sums = 1u << (step.first_sum + row + parent.column);
    queen.differences = 1u << (step.first_difference + row - parent.column);
  }

  __device__ __forceinline__ Node queen_of(u32 parent) const {
    return {from_lane(queen.sums, parent), from_lane(queen.differences, parent)};
  }
};

// Appends the lanes' nodes that allow `queen`, with the queen added. Returns the new length.
__device__ __forceinline__ u32 keep(bool present, Node node, Node queen, Node* out, u32 length) {
  const bool safe = present & !((node.sums & queen.sums) | (node.differences & queen.differences));
  const u32 votes = __ballot_sync(ALL_LANES, safe);
  Node* const place = out + (length + __popc(votes & ((1u << lane()) - 1)));
  if (safe) *place = {node.sums | queen.sums, node.differences | queen.differences};
  return length + __popc(votes);
}

// As `keep`, for `count` nodes of a list. The longer the list, the more loads wait at once.
__device__ __forceinline__ u32 sift(const Node* list, u32 count, Node queen, Node* out,
                                    u32 length) {
  list += lane();
#pragma unroll 1
  for (; count >= 4 * LANES; count -= 4 * LANES, list += 4 * LANES) {
    const Node nodes[] = {list[0], list[LANES], list[2 * LANES], list[3 * LANES]};
#pragma unroll
    for (const Node& node : nodes) length = keep(true, node, queen, out, length);
  }
#pragma unroll 1
  for (int left = count; left > 0; left -= LANES, list += LANES) {
    const bool present = int(lane()) < left;
    length = keep(present, present ? *list : Node{0, 0}, queen, out, length);
  }
  return length;
}

// Short lists would leave most lanes idle. So all the parents of a set are sifted side by side,
// each by a few lanes.
struct SideBySide {
  // The most nodes that a set's short lists have together.
  static constexpr u32 MOST = 8 * LANES;
  u32 width, group, place, long_lists;

  __device__ __forceinline__ SideBySide(const Step& step, const Strip& strip)
      : width(step.lanes_per_parent), group(lane() / width), place(lane() % width) {
    long_lists = __ballot_sync(ALL_LANES, strip.span.length > width * (MOST / LANES));
    // A spare lane sees the list of another set, so it is put past the end of any list.
    if (group >= step.parents_per_set) place = 1u << 31;
  }

  __device__ __forceinline__ bool suits(const Step& step, u32 first_parent) const {
    return !(long_lists >> first_parent & ((1u << step.parents_per_set) - 1));
  }

  __device__ __forceinline__ u32 sift(const Step& step, const Strip& strip, u32 first_parent,
                                      Node* out, u32 length) const {
    const u32 count = from_lane(strip.span.length, first_parent + group);
    const u32 start = from_lane(strip.span.start, first_parent + group);
    const Node queen = strip.queen_of(first_parent + group);
#pragma unroll 1
    for (u32 i = place; __ballot_sync(ALL_LANES, i < count); i += width) {
      length = keep(i < count, i < count ? step.nodes[start + i] : Node{0, 0}, queen, out, length);
    }
    return length;
  }
};

// Lane i gets bit i of every lane's word.
__device__ __forceinline__ u32 transpose(u32 word) {
#pragma unroll
  for (u32 width = 16; width > 0; width /= 2) {
    const u32 low_bits = ~0u / ((1u << width) + 1);
    const bool is_high = lane() & width;
    const u32 other = across(word, width), kept = is_high ? ~low_bits : low_bits;
    const u32 turned = __funnelshift_l(other, other, is_high ? 32 - width : width);
    word = turned ^ ((turned ^ word) & kept);
  }
  return word;
}

// The ways to fill two of a set's OPEN open columns. Lanes s and s + 16 serve set s of the star,
// each with the rows in one order.
template <u32 OPEN>
struct Pairs {
  static constexpr u32 WORDS = (OPEN * (OPEN - 1) / 2 + 1) / 2;
  // Each word holds the counts of two pairs.
  u32 counts[WORDS] = {};

  // Each lane brings a node. `sum` and `difference` are of this lane's row in the first column.
  __device__ __forceinline__ void count(Node node, u64 columns, u32 sum, u32 difference) {
    const u32 on_sum = transpose(node.sums), on_difference = transpose(node.differences);
    u32 allowing[OPEN];
#pragma unroll
    for (u32 high = 0; high < OPEN; high++) {
      const u32 column = u32(columns >> 4 * high) & 15;
      allowing[high] =
          ~(from_lane(on_sum, sum + column) | from_lane(on_difference, difference - column));
      if (high == 0) continue;
      const u32 in_other_row = across(allowing[high], STAR_SETS);
#pragma unroll
      for (u32 low = 0; low < high; low++) {
        const u32 pair = high * (high - 1) / 2 + low;
        counts[pair / 2] += u32(__popc(allowing[low] & in_other_row)) << 16 * (pair % 2);
      }
    }
  }

  // Each half of the warp adds up one pair of a word. `first` is this lane's count in cell 0.
  __device__ __forceinline__ void add_to(u32* cells, u32 first, const u32* targets,
                                         u32 gap_bit) const {
    const u32 half = lane() / STAR_SETS;
    u32 own_targets[WORDS];
#pragma unroll
    for (u32 i = 0; i < WORDS; i++) own_targets[i] = (targets + half)[2 * i];
#pragma unroll
    for (u32 i = 0; i < WORDS; i++) {
      const u32 both_orders = counts[i] + across(counts[i], STAR_SETS);
      const u32 ways = __byte_perm(both_orders, 0, half ? 0x4432 : 0x4410);
      u32* const cell = cells + ((own_targets[i] >> 16) * STAR_SETS + first);
      if ((ways != 0) & ((own_targets[i] & gap_bit) != 0)) atomicAdd(cell, ways);
    }
  }
};

// As `grow`, but the lists are the longest of all, so they go no further than shared memory: each
// time that it is full, the last two queens are counted for what it holds.
template <u32 OPEN>
__device__ __forceinline__ void finish(const Step& step, const Finish& into) {
  if (step.status->lacks_room) return;
  const Strip strip(step);
  const SideBySide side_by_side(step, strip);
  const Source source = step.sources[blockIdx.y];
  Node* const stage = stages + threadIdx.x / LANES * into.stage_room;
  const u32 row = step.stars[source.star].last_rows[lane()], other_row = across(row, STAR_SETS);
  const u32 gap_bit = 1u << (max(row, other_row) - min(row, other_row));
  const u32 first_count = source.first_cell * STAR_SETS + lane() % STAR_SETS;

  u32 parent = 0;
  for (u32 set = strip.first; set < strip.first + strip.sets; set++) {
    const u32 end = parent + step.parents_per_set;
    const u64 columns = into.open_columns[set];
    u32 staged = 0, read = 0, length = 0;
    if (side_by_side.suits(step, parent)) {
      staged = side_by_side.sift(step, strip, parent, stage, 0);
      parent = end;
    }
    do {
      while (parent < end && staged + 4 * LANES <= into.stage_room) {
        const u32 left = from_lane(strip.span.length, parent) - read;
        const Node* const list = step.nodes + (from_lane(strip.span.start, parent) + read);
        const u32 count = min(left, (into.stage_room - staged) & ~(4 * LANES - 1));
        staged = sift(list, count, strip.queen_of(parent), stage, staged);
        read = count < left ? read + count : 0;
        parent += count == left;
      }
      if (staged == 0) break;
      __syncwarp();
      // Less than a warp's worth waits for the next round, if there is one.
      const u32 waiting = parent < end ? staged % LANES : 0;
      Pairs<OPEN> pairs;
#pragma unroll 1
      for (u32 first = waiting; first < staged; first += LANES) {
        const Node node = first + lane() < staged ? stage[first + lane()] : Node{~0u, ~0u};
        pairs.count(node, columns, step.first_sum + row, step.first_difference + row);
      }
      __syncwarp();
      pairs.add_to(into.cells, first_count, into.targets + u64(set) * (2 * pairs.WORDS), gap_bit);
      length += staged - waiting;
      staged = waiting;
    } while (parent < end);
    if (length > source.longest_list) step.status->overflows = 1;
  }
}

}  // namespace

// Draws each set's list from its parents' lists. A warp takes room for all their nodes, since it
// does not yet know how many will pass.
extern "C" __global__ void __launch_bounds__(WARPS* LANES) grow(Step step, Lists into) {
  const Strip strip(step);
  if (strip.sets == 0) return;
  u32 most = strip.span.length;
#pragma unroll
  for (u32 width = 16; width > 0; width /= 2) most += across(most, width);
  most = agreed(most);
  u32 start = 0;
  if (lane() == 0)
    start = min(atomicAdd(step.status->asked + step.depth, u64(most)), u64(into.room));
  start = from_lane(start, 0);

  Span own = {0, 0};
  if (most > into.room - start) {
    step.status->lacks_room = 1;
  } else {
    const SideBySide side_by_side(step, strip);
#pragma unroll 1
    for (u32 set = 0; set < strip.sets; set++) {
      const u32 first = set * step.parents_per_set;
      u32 end = start;
      if (side_by_side.suits(step, first)) {
        end = side_by_side.sift(step, strip, first, into.nodes, end);
      } else {
#pragma unroll 1
        for (u32 parent = first; parent < first + step.parents_per_set; parent++) {
          const Node* const list = step.nodes + from_lane(strip.span.start, parent);
          const u32 count = from_lane(strip.span.length, parent);
          end = sift(list, count, strip.queen_of(parent), into.nodes, end);
        }
      }
      if (lane() == set) own = {start, end - start};
      start = end;
    }
  }
  if (lane() < strip.sets) into.spans[blockIdx.y * step.sets + strip.first + lane()] = own;
}

// The counts stay in registers only if their number is a constant.
#define FOR_EACH_OPEN(X) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14)
// This many blocks fit on a multiprocessor while each thread keeps the registers that it needs.
#define BLOCKS_AT_ONCE(OPEN) (OPEN <= 7 ? 6 : OPEN <= 9 ? 5 : OPEN <= 11 ? 4 : 3)
#define DEFINE_FINISH(OPEN)                                                        \
  extern "C" __global__ void __launch_bounds__(WARPS* LANES, BLOCKS_AT_ONCE(OPEN)) \
      finish_##OPEN(Step step, Finish into) {                                      \
    finish<OPEN>(step, into);                                                      \
  }
FOR_EACH_OPEN(DEFINE_FINISH)

// Adds a run of cells (blockIdx.x) to the dot products of a tile (blockIdx.y), one per thread.
extern "C" __global__ void __launch_bounds__(STAR_SETS* STAR_SETS) multiply(Product product) {
  const Tile tile = product.tiles[blockIdx.y];
  const u32 white_set = threadIdx.x / STAR_SETS, black_set = threadIdx.x % STAR_SETS;
  if (white_set >= tile.white_sets || black_set >= tile.black_sets) return;
  const u32 cells = product.cells_per_table, first = blockIdx.x * CELLS_PER_BLOCK;
  const u32* black =
      product.cells + u64(tile.black_cell + white_set * cells) * STAR_SETS + black_set;
  const u32* white =
      product.cells + u64(tile.white_cell + black_set * cells) * STAR_SETS + white_set;
  u64 sum = 0;
  u32 bits_seen = 0;
#pragma unroll 8
  for (u32 cell = first; cell < min(cells, first + CELLS_PER_BLOCK); cell++) {
    const u32 blacks = black[cell * STAR_SETS], whites = white[cell * STAR_SETS];
    sum += u64(blacks * product.weights[cell]) * whites;
    bits_seen |= blacks | whites;
  }
  if (bits_seen >= CELL_LIMIT) product.status->overflows = 1;
  atomicAdd(product.sums + (blockIdx.y * STAR_SETS * STAR_SETS + threadIdx.x), sum);
}
