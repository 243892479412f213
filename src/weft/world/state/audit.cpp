// An incremental world trusts its program to write only through non-const access. The audit checks that on a
// few blocks at each snapshot, taking all in turn, so a write that was not marked is found unless a marked
// one to the same block comes first.

#include <cstring>

#include <weft/storage/index/private/key.hpp>
#include <weft/world/state/private/tracker.hpp>

namespace weft::detail {
namespace {

constexpr std::size_t blocks_per_audit = 4;
/// A bound on the search for them, for a world in which nearly all is written.
constexpr std::size_t most_steps = 64;

// Values that are neither plain bytes nor described cannot be compared, and pass.
bool are_equal(Memory& memory, const TypeInfo& type, const void* a, const void* b) {
    if (type.trivial()) return type.size == 0 || std::memcmp(a, b, type.size) == 0;
    if (!type.describe) return true;
    return IndexKey{memory, {type.describe(), a}}.bytes() == IndexKey{memory, {type.describe(), b}}.bytes();
}

[[noreturn]] void fail_audit(std::string_view what) {
    constexpr std::string_view advice =
        "Write through non-const access, and keep no pointer or reference across a snapshot, a restore or a "
        "hash.";
    fail({"snapshot(): ", what, " was written in a way that an incremental world cannot see, ",
          "so earlier snapshots and hashes may be wrong. ", advice});
}

void audit_block(Memory& memory, const TrackedArray& array, std::size_t index) {
    const Column& column = *array.column;
    const Values& copy = array.current->list[index]->values;
    const std::size_t first = index * block_rows;
    if (column.stride == 0 || (column.type->trivial() &&
                               std::memcmp(copy.data(), column.at(first), copy.size() * column.stride) == 0))
        return;
    for (std::size_t row = 0; row < copy.size(); ++row) {
        if (are_equal(memory, *column.type, copy.at(row), column.at(first + row))) continue;
        fail_audit(
            join({"the ", column.type->name, " of ", to_string(array.owner->entities()[first + row])}));
    }
}

void audit_links(Memory& memory, const TrackedLinks& tracked) {
    const FlatLinks& copy = tracked.current->links;
    std::size_t next = 0;
    for (const LinkPair pair : copy.pairs.as<const LinkPair>()) {
        if (!stands_for_link(pair, copy.traits.symmetric)) continue;
        if (are_equal(memory, *copy.kind, copy.value(next++),
                      tracked.store.find_data(pair.source, pair.target)))
            continue;
        fail_audit(join({"the data of ", name_link(*copy.kind, pair)}));
    }
}

}  // namespace

void Tracker::audit() {
    // One unseen write is seldom alone, so the next snapshot then copies everything.
    Finally distrust{[&] { forget(); }};
    std::size_t audited = 0;
    for (std::size_t step = 0; step < most_steps && audited < blocks_per_audit; ++step) {
        if (audited_array_ >= arrays_.size() + links_.size()) audited_array_ = 0;
        if (audited_array_ < arrays_.size()) {
            TrackedArray& array = arrays_[audited_array_];
            if (array.column != nullptr && audited_block_ < array.flags.size()) {
                const std::size_t block = audited_block_++;
                if (!array.is_current(block, array.owner->size) ||
                    !entities(*array.owner).is_current(block, array.owner->size))
                    continue;
                ++audited;
                audit_block(storage_.memory, array, block);
                continue;
            }
        } else if (!links_.empty()) {
            // A kind is compared whole, once it has waited a turn for each block that it would fill.
            const TrackedLinks& tracked = links_[audited_array_ - arrays_.size()];
            if (tracked.is_current() && tracked.store.kind.traits.data) {
                ++audited;
                if (++audited_block_ * block_rows < tracked.store.size()) continue;
                audit_links(storage_.memory, tracked);
            }
        }
        ++audited_array_;
        audited_block_ = 0;
    }
    distrust.dismiss();
}

}  // namespace weft::detail
