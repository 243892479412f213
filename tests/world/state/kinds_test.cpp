// The list of the kinds of state, on which every copy, save, hash and diff relies to leave nothing out.

#include <string>

#include <gtest/gtest.h>
#include <weft/world/state/detail/kinds.hpp>

namespace kinds_test {
namespace {

template <char Letter>
struct Tag {
    static constexpr char letter = Letter;
};

using Letters = weft::detail::KindList<Tag<'a'>, Tag<'b'>, Tag<'c'>, Tag<'d'>>;

template <class Kind>
struct Part {
    Kind kind;
};

TEST(KindList, VisitsTheNamedKindsFirstAndEveryOtherOnce) {
    std::string seen;
    Letters::each<Tag<'c'>, Tag<'x'>, Tag<'a'>>([&](auto kind) { seen += decltype(kind)::letter; });
    EXPECT_EQ(seen, "cxabd");
}

TEST(KindList, StopsAtTheFirstKindThatFails) {
    std::string seen;
    EXPECT_FALSE(Letters::all([&](auto kind) { return (seen += decltype(kind)::letter) != "ab"; }));
    EXPECT_EQ(seen, "ab");
}

TEST(KindList, AMemberThatBelongsToNoKindIsNoticed) {
    struct Listed : Letters::Parts<Part> {};
    struct Unlisted : Letters::Parts<Part> {
        bool stray = false;
    };
    EXPECT_FALSE(weft::detail::HasOwnMember<Listed>);
    EXPECT_TRUE(weft::detail::HasOwnMember<Unlisted>);
}

}  // namespace
}  // namespace kinds_test
