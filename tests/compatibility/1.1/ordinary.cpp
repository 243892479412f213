// What 1.1 added to the descriptions of types.

#include <set>
#include <variant>

#include "../1.0/check.hpp"

namespace proof {
namespace {

struct Miss {};
using Outcome = std::variant<Miss, Score>;
WEFT_VARIANT(Outcome, Miss, Score);

template <class T, int Length>
struct Recent {
    weft::InlineVector<T, Length> values;
    unsigned lost : 4 = 0;
};
WEFT_TEMPLATE_FIELDS((class T, int Length), (Recent<T, Length>), values, lost);

CASE(a_template_with_a_variant_and_a_bit_field_is_a_component) {
    World world;
    const Entity entity = world.spawn(Recent<Outcome, 2>{{Score{3}}, 1});
    CHECK(std::get<Score>(world.get<Recent<Outcome, 2>>(entity).values[0]).value == 3);
}

CASE(a_value_shows_variants_and_sets) {
    Recent<Outcome, 2> recent{{Miss{}}};
    const weft::Value values = weft::value_of(recent)["values"];
    CHECK(values.type().capacity() == 2);
    CHECK(values[0].type().kind() == weft::ValueKind::variant);
    CHECK(values[0].type().alternatives()[1].name == "Score");
    values[0].choose("Score");
    CHECK(values[0].alternative() == "Score");
    const std::set<int> numbers;
    CHECK(weft::value_of(numbers).type().kind() == weft::ValueKind::set);
}

CASE(an_inline_vector_is_a_list_with_a_capacity) {
    weft::InlineVector<int, 3> list;
    const weft::InlineVector<int, 3>& seen = list;
    CHECK(list.empty() && list.capacity() == 3);
    const decltype(list)::value_type one = 1;
    list.push_back(one);
    CHECK(list.try_push_back(3));
    CHECK(*list.insert(list.begin() + 1, 2) == 2);
    CHECK_MISUSE(list.push_back(4));
    CHECK(list == weft::InlineVector<int, 3>{1, 2, 3});
    CHECK(list.front() == 1 && list[1] == 2 && list.back() == 3 && list.end() == list.data() + 3);
    CHECK(seen.front() == 1 && seen[1] == 2 && seen.back() == 3 && seen.end() == seen.data() + 3);
    CHECK(*list.erase(seen.begin()) == 2);
    list.pop_back();
    list.resize(2);
    CHECK(list.size() == 2 && lists(list, {2, 0}));
    list.clear();
    CHECK(list.empty());
}

}  // namespace
}  // namespace proof
