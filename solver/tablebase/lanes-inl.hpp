// Vector steps on 64 lanes of bytes. Highway compiles this once for each instruction set.
#if defined(KALAH_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KALAH_LANES_INL
#undef KALAH_LANES_INL
#else
#define KALAH_LANES_INL
#endif

#include <hwy/highway.h>

#include "tablebase/row_plan.hpp"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace kalah::internal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<std::uint8_t, kLanes> kBytes;
inline constexpr hn::Repartition<std::uint64_t, decltype(kBytes)> kWords;
inline constexpr int kStep = hn::MaxLanes(kBytes);
using Bytes = hn::Vec<decltype(kBytes)>;

/// A byte for each lane.
struct alignas(64) Strip {
  std::uint8_t lane[kLanes];
};
/// Where each lane's line of bytes starts.
using Lines = std::array<std::uint8_t*, kLanes>;
/// The number of strips that one transposition moves.
inline constexpr int kTile = 16;

HWY_INLINE Bytes load(const std::uint8_t* from) { return hn::LoadU(kBytes, from); }
HWY_INLINE void store(Bytes bytes, std::uint8_t* to) { hn::StoreU(bytes, kBytes, to); }
HWY_INLINE void raise_to(Bytes bytes, std::uint8_t* to) { store(hn::Max(bytes, load(to)), to); }

/// Each 16-byte part of a vector comes from its own line: lines[0], lines[16], ...
template <typename D>
HWY_INLINE hn::Vec<D> load_parts(D d, std::uint8_t* const* lines, std::size_t at) {
  if constexpr (hn::MaxLanes(D{}) == kTile) {
    return hn::LoadU(d, lines[0] + at);
  } else {
    constexpr hn::Half<D> kHalf;
    return hn::Combine(d, load_parts(kHalf, lines + hn::MaxLanes(kHalf), at),
                       load_parts(kHalf, lines, at));
  }
}

template <typename D>
HWY_INLINE void store_parts(D d, hn::Vec<D> bytes, std::uint8_t* const* lines, std::size_t at) {
  if constexpr (hn::MaxLanes(D{}) == kTile) {
    hn::StoreU(bytes, d, lines[0] + at);
  } else {
    constexpr hn::Half<D> kHalf;
    store_parts(kHalf, hn::LowerHalf(kHalf, bytes), lines, at);
    store_parts(kHalf, hn::UpperHalf(kHalf, bytes), lines + hn::MaxLanes(kHalf), at);
  }
}

/// Transposes the 16 by 16 bytes in each part: four perfect shuffles swap the halves of an index.
HWY_INLINE void transpose(Bytes (&rows)[kTile]) {
#pragma GCC unroll 4
  for (int round = 0; round < 4; ++round) {
    Bytes shuffled[kTile];
#pragma GCC unroll 8
    for (int i = 0; i < kTile / 2; ++i) {
      shuffled[2 * i] = hn::InterleaveLower(kBytes, rows[i], rows[i + kTile / 2]);
      shuffled[2 * i + 1] = hn::InterleaveUpper(kBytes, rows[i], rows[i + kTile / 2]);
    }
#pragma GCC unroll 16
    for (int i = 0; i < kTile; ++i) rows[i] = shuffled[i];
  }
}

/// tile[i].lane[l] = lines[l][at + i]
inline void read_tile(const Lines& lines, std::size_t at, Strip* tile) {
  for (int lane = 0; lane < kLanes; lane += kStep) {
    Bytes rows[kTile];
#pragma GCC unroll 16
    for (int i = 0; i < kTile; ++i) rows[i] = load_parts(kBytes, &lines[lane + i], at);
    transpose(rows);
#pragma GCC unroll 16
    for (int i = 0; i < kTile; ++i) store(rows[i], tile[i].lane + lane);
  }
}

/// The reverse of read_tile. With `Raise`, a byte is only ever made larger.
template <bool Raise>
void write_tile(const Strip* tile, const Lines& lines, std::size_t at) {
  for (int lane = 0; lane < kLanes; lane += kStep) {
    Bytes rows[kTile];
#pragma GCC unroll 16
    for (int i = 0; i < kTile; ++i) rows[i] = load(tile[i].lane + lane);
    transpose(rows);
#pragma GCC unroll 16
    for (int i = 0; i < kTile; ++i) {
      if (Raise) rows[i] = hn::Max(rows[i], load_parts(kBytes, &lines[lane + i], at));
      store_parts(kBytes, rows[i], &lines[lane + i], at);
    }
  }
}

/// Turns bytes into codes of `bits` each and back, eight to a 64-bit word, by halving.
class Packer {
 public:
  explicit Packer(int bits) : bits_(bits) {
    for (int word = 0; word < 8; ++word) starts_[word] = word * bits;
    fields_ = {((1ULL << 4 * bits) - 1), ((1ULL << 2 * bits) - 1) * 0x0000000100000001U,
               ((1ULL << bits) - 1) * 0x0001000100010001U};
  }

  /// The codes of lanes `lane` onward, from a line that holds all 64 at `from`.
  HWY_INLINE Bytes unpack(const std::uint8_t* from, int lane) const {
    const hn::RebindToSigned<decltype(kWords)> offsets;
    auto words = hn::GatherOffset(kWords, reinterpret_cast<const std::uint64_t*>(from),
                                  hn::LoadU(offsets, &starts_[lane / 8]));
    for (int i = 0; i < 3; ++i) {
      const auto field = hn::Set(kWords, fields_[i]);
      const auto high = hn::And(hn::ShiftRightSame(words, bits_ << (2 - i)), field);
      words = hn::Or(hn::And(words, field), hn::ShiftLeftSame(high, 32 >> i));
    }
    return hn::BitCast(kBytes, words);
  }

  /// Packs the next 64 codes of a line that has `left` to go, and writes nothing past its end.
  /// The parts of a line must be written in order.
  HWY_INLINE void pack(const std::uint8_t* codes, std::size_t left, std::uint8_t* to) const {
    alignas(64) std::uint64_t packed[8];
    for (int lane = 0; lane < kLanes; lane += kStep) {
      const std::size_t wanted =
          std::max<std::ptrdiff_t>(std::min<std::size_t>(left, 64) - lane, 0);
      auto words =
          hn::BitCast(kWords, hn::IfThenElseZero(hn::FirstN(kBytes, wanted), load(codes + lane)));
      for (int i = 2; i >= 0; --i) {
        const auto field = hn::Set(kWords, fields_[i]);
        const auto high = hn::And(hn::ShiftRightSame(words, 32 >> i), field);
        words = hn::Or(hn::And(words, field), hn::ShiftLeftSame(high, bits_ << (2 - i)));
      }
      hn::Store(words, kWords, packed + lane / 8);
    }
    std::uint8_t tail[kLanes];
    const bool near_end = left < kLanes + 8;
    for (int word = 0; word < 8; ++word) {
      std::memcpy((near_end ? tail : to) + word * bits_, &packed[word], 8);
    }
    if (near_end) std::memcpy(to, tail, (std::min<std::size_t>(left, kLanes) * bits_ + 7) / 8);
  }

 private:
  int bits_;
  std::array<std::int64_t, 8> starts_{};
  std::array<std::uint64_t, 3> fields_{};
};

}  // namespace kalah::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
