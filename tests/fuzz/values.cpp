// The target for `decode`, which reads one value with every kind of field.

#include <vector>

#include <support/ordinary_types.hpp>

#include "oracles.hpp"
#include "specimen.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

struct Message {
    ordinary::Squad squad;
    ordinary::Camp camp;
    Kit kit;
};
WEFT_FIELDS(Message, squad, camp, kit);

std::string encoded(const auto& value) {
    const std::vector<std::byte> bytes = weft::encode(value);
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

Message full_message() {
    const auto pal = weft::Entity::from_bits(0x100000003);
    return {ordinary::full_squad(pal, {}),
            ordinary::full_camp(pal),
            {"text",
             -5,
             0.5,
             {true, false},
             {true},
             {{1, 2}, {3, 4}},
             Mood::glad,
             pal,
             {{"a", {2}}, {"b", {4}}},
             {{Mood::grim, 1}},
             {{{6}, {7, 8}}},
             {{pal, 1.F}, {weft::Entity{}, 2.F}},
             {{Branch{{Branch{}}}}}}};
}

bool decode_message(std::string_view input) {
    // With no spare capacity, AddressSanitizer sees a read past the end.
    const std::vector<char> exact(input.begin(), input.end());
    const auto bytes = std::as_bytes(std::span{exact});
    weft::Result<Message> read = weft::decode<Message>(bytes, {.limits = limits});
    Message used = full_message();
    const weft::Result<> overwritten = weft::decode_into(weft::value_of(used), bytes, {.limits = limits});
    require(!read == !overwritten, "decode and decode_into accept the same bytes");
    if (!read) {
        require_readable(read.error());
        require(encoded(used) == encoded(full_message()), "a refusal changes nothing");
        return false;
    }
    // A map's entries may have come in any order, so the bytes may differ from the input.
    const std::string again = encoded(*read);
    require(again.size() == input.size(), "a value has one length");
    require(again == encoded(weft::value_of(used)), "the typed and untyped calls agree");
    require(encoded(weft::decode<Message>(std::as_bytes(std::span{again})).value()) == again,
            "a value that was decoded goes there and back");

    const auto entries = [&] { return read->kit.grudges.size() + read->squad.seen.size(); };
    const std::size_t before = entries();
    const std::size_t dropped = weft::each_handle(*read, [](weft::Entity& handle) { handle = {}; });
    require(entries() <= 2 && entries() + dropped == before, "merged entries are counted");
    return true;
}

}  // namespace

const Target value{decode_message, [] { return std::vector{encoded(Message{}), encoded(full_message())}; }};

}  // namespace fuzz
