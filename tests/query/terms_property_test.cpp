// Link terms and switches against brute force over a plain model, in each way of walking a query.

#include <mutex>

#include <gtest/gtest.h>

#include <support/shuffler.hpp>

#include "terms_model.hpp"

namespace terms {
namespace {

using weft::AnyOf;
using weft::IncludeDisabled;
using weft::Inherited;
using weft::Linked;
using weft::LinkedFrom;
using weft::Optional;
using weft::Unlinked;
using weft::Via;
using weft::With;
using weft::Without;
using enum TypeTerm::Use;
using Rows = std::vector<Seen>;

Rows sorted(Rows rows) {
    std::ranges::sort(rows);
    return rows;
}

bool is_handed_out(const TypeTerm& term) {
    return term.use <= optional_read || term.use == via || term.use == inherited;
}

/// `value_at(index)` gives the address for the term at that index.
template <class ValueAt>
Seen seen_through(Entity entity, const Terms& terms, ValueAt value_at) {
    Seen seen{entity};
    for (std::size_t index = 0, handed = 0; index < terms.size(); ++index) {
        if (!is_handed_out(terms[index])) continue;
        const int* value = static_cast<const int*>(value_at(index));
        const bool is_tag = (terms[index].value ? terms[index].value : terms[index].type).size() == 0;
        seen.values.at(handed++) = value == nullptr ? absent : is_tag ? 0 : *value;
    }
    return seen;
}

void add_chunk(Rows& rows, const Terms& terms, const weft::UntypedChunk& chunk) {
    for (std::size_t row = 0; row < chunk.size(); ++row) {
        rows.push_back(seen_through(chunk.entities()[row], terms, [&](std::size_t index) {
            const int* first = static_cast<const int*>(chunk.data(index));
            const bool is_shared = first == nullptr || terms[index].value || terms[index].type.size() == 0;
            return is_shared ? first : first + row;
        }));
    }
}

/// Expects all the walks of an untyped query to agree, and returns what they give.
Rows walk(const weft::UntypedQuery& query, const Terms& terms) {
    Rows rows;
    query.each([&](Entity entity, std::span<void* const> values) {
        rows.push_back(seen_through(entity, terms, [&](std::size_t index) { return values[index]; }));
    });
    Rows in_chunks;
    query.chunks([&](const weft::UntypedChunk& chunk) { add_chunk(in_chunks, terms, chunk); });
    EXPECT_EQ(in_chunks, rows);
    Rows in_tasks;
    query.par_chunks([&](const weft::UntypedChunk& chunk) { add_chunk(in_tasks, terms, chunk); });
    EXPECT_EQ(in_tasks, rows);
    EXPECT_EQ(query.count(), rows.size());
    EXPECT_EQ(query.empty(), rows.empty());
    return rows;
}

/// What the untyped query gives, whole and narrowed, once that has been checked against the model.
struct Answer {
    Rows rows;
    Entity target;
    Rows narrowed;
};

Answer check_untyped(Mirror& mirror, const Terms& terms, bool include_disabled, TypeId kind) {
    const weft::UntypedQuery query = mirror.world.query(terms, {.include_disabled = include_disabled});
    Answer answer{walk(query, terms), mirror.anyone(), {}};
    Rows expected;
    for (const auto& [entity, thing] : mirror.model.things) {
        const std::optional<Seen> seen = mirror.model.match(entity, terms, include_disabled);
        if (seen) expected.push_back(*seen);
        EXPECT_EQ(query.contains(entity), seen.has_value());
    }
    EXPECT_EQ(sorted(answer.rows), expected);

    const std::vector<Entity>& above = mirror.model.targets(answer.target, kind);
    if (!above.empty()) answer.target = above.front();
    for (const Entity source : mirror.model.sources(answer.target, kind)) {
        if (const auto seen = mirror.model.match(source, terms, include_disabled))
            answer.narrowed.push_back(*seen);
    }
    EXPECT_EQ(walk(query.linked_to(answer.target, kind), terms), answer.narrowed);
    return answer;
}

int number(const Flag&) {
    return 0;
}
template <class T>
    requires requires(T part) { part.value; }
int number(const T& part) {
    return part.value;
}
template <class T>
int number(T* part) {
    return part != nullptr ? number(*part) : absent;
}
template <class T>
int number(weft::Mut<T> part) {
    return part->value;
}

struct Recorder {
    template <class... Parts>
    void operator()(Entity entity, const Parts&... parts) const {
        const std::lock_guard lock{mutex};
        rows.push_back({entity, {number(parts)...}});
    }
    Rows take() { return std::exchange(rows, {}); }

    mutable std::mutex mutex;
    mutable Rows rows;
};

/// Expects the typed query to give what the model gives for the untyped terms, and in the order of those.
template <class... Xs>
std::size_t check(Mirror& mirror, weft::Executor& executor, const Terms& terms) {
    SCOPED_TRACE(weft::type_id<With<Xs...>>().name());
    const Answer answer = check_untyped(mirror, terms, (std::is_same_v<Xs, IncludeDisabled> || ...), owner);
    const auto query = mirror.world.query<Entity, Xs...>();
    Recorder recorder;
    query.par_each(executor, recorder);
    EXPECT_EQ(sorted(recorder.take()), sorted(answer.rows));
    query.each(std::as_const(recorder));
    EXPECT_EQ(recorder.take(), answer.rows);
    for (const auto& item : query) std::apply(recorder, item);
    EXPECT_EQ(recorder.take(), answer.rows);
    query.template linked_to<Owner>(answer.target).each(std::as_const(recorder));
    EXPECT_EQ(recorder.take(), answer.narrowed);
    return answer.rows.size();
}

using Counts = std::vector<std::size_t>;

Counts check_far_values(Mirror& mirror, weft::Executor& on) {
    return {check<Gold, Via<Owner, const Wood>>(mirror, on, {gold, {owner, via, wood}}),
            check<Inherited<Base, const Wood>, Via<Owner, const Curse>, IncludeDisabled>(
                mirror, on, {{base, inherited, wood}, {owner, via, curse}}),
            check<Inherited<Base, const Lamp>>(mirror, on, {{base, inherited, lamp}})};
}

Counts check_switches(Mirror& mirror, weft::Executor& on) {
    return {check<Lamp, Without<Horn>>(mirror, on, {lamp, {horn, without}}),
            check<const Gold, AnyOf<Horn, Flag, Wood>>(
                mirror, on, {{gold, read}, {horn, any_of}, {flag, any_of}, {wood, any_of}}),
            check<Optional<Lamp>, Optional<const Horn>>(mirror, on,
                                                        {{lamp, optional_write}, {horn, optional_read}})};
}

Counts check_mixtures(Mirror& mirror, weft::Executor& on) {
    const TypeTerm friendly{ally, linked, {{lamp, with}}, {.include_disabled = true}};
    return {check<Curse>(mirror, on, {curse}),
            check<weft::Mut<Lamp>, Optional<Curse>, Inherited<Base, const Flag>>(
                mirror, on, {lamp, {curse, optional_write}, {base, inherited, flag}}),
            check<Gold, Linked<Owner>, Unlinked<Likes, With<Gold>>>(
                mirror, on, {gold, {owner, linked}, {likes, unlinked, {{gold, with}}}}),
            check<LinkedFrom<Likes, Without<Curse>, Linked<Ally, With<Lamp>, IncludeDisabled>>>(
                mirror, on, {{likes, linked_from, {{curse, without}, friendly}}})};
}

// Each component is named at most once, so that no two terms contradict each other.
Terms random_terms(Mirror& mirror, int depth) {
    Terms terms;
    const std::size_t first = mirror.random.below(components.size());
    const auto component = [&] { return components[(first + 2 * terms.size()) % components.size()]; };
    for (int left = mirror.random.between(depth == 0 ? 1 : 0, 2); left > 0; --left) {
        const int choice = mirror.random.below(depth == 0 ? 9 : 5);
        if (choice < 2 && depth < 3) {
            const TypeId kind = mirror.pick(kinds);
            const TypeTerm::Use use = mirror.pick(std::array{linked, unlinked, linked_from});
            const bool include_disabled = mirror.random.chance(0.3);
            terms.emplace_back(kind, use, random_terms(mirror, depth + 1),
                               weft::QueryOptions{include_disabled});
        } else if (choice < 5) {
            terms.emplace_back(component(), mirror.random.chance(0.5) ? with : without);
        } else if (choice < 7) {
            terms.emplace_back(component(),
                               mirror.pick(std::array{write, read, optional_write, optional_read}));
        } else {
            terms.emplace_back(choice == 7 ? owner : base, choice == 7 ? via : inherited, component());
        }
    }
    for (int left = mirror.random.chance(0.25) ? 2 : 0; left > 0; --left)
        terms.emplace_back(component(), any_of);
    return terms;
}

/// Calls `look` after each of a series of random changes.
template <class Look>
void live_through(Mirror& mirror, Look look) {
    for (int i = 0; i < 40; ++i) mirror.spawn();
    for (int i = 0; i < 500; ++i) mirror.edit();
    for (int round = 0; round < 6; ++round) {
        for (int i = 0; i < 60; ++i) mirror.edit();
        if (round == 4) mirror.unstow_all();
        for (int i = 0; i < 2; ++i) mirror.stow(mirror.anyone());
        if (round % 2 == 1) mirror.wander_and_return(round == 3, look);
        look();
    }
}

TEST(TermsAgainstAModel, TypedQueriesMatchThroughDespawnsRestoresLoadsAndStowing) {
    std::array<std::size_t, 10> matched{};
    for (const std::uint64_t seed : {1U, 2U}) {
        SCOPED_TRACE(seed);
        Mirror mirror{seed};
        support::Shuffler executor{seed};
        live_through(mirror, [&] {
            std::size_t query = 0;
            for (const auto some : {check_far_values, check_switches, check_mixtures}) {
                for (const std::size_t count : some(mirror, executor)) matched.at(query++) += count;
            }
        });
    }
    EXPECT_EQ(std::ranges::count(matched, 0U), 0) << "A query never matched, and so was not tested.";
}

TEST(TermsAgainstAModel, RandomQueriesMatchThroughDespawnsRestoresLoadsAndStowing) {
    std::size_t matched = 0;
    for (const std::uint64_t seed : {3U, 4U, 5U}) {
        SCOPED_TRACE(seed);
        Mirror mirror{seed};
        std::vector<Terms> queries(16);
        live_through(mirror, [&] {
            // Some are kept from earlier rounds, so that their caches must follow the world.
            for (Terms& terms : queries) {
                if (terms.empty() || mirror.random.chance(0.6)) terms = random_terms(mirror, 0);
                const bool include_disabled = mirror.random.chance(0.3);
                matched += check_untyped(mirror, terms, include_disabled, mirror.pick(kinds)).rows.size();
            }
        });
    }
    EXPECT_GT(matched, 1000U);
}

// The first block of rows has long runs with one target, the second has a few targets in turn, and the rest
// has many.
TEST(TermsAgainstAModel, FarValuesOfALargeTableFollowChangesAtBothEnds) {
    Mirror mirror{6};
    weft::ThreadPool pool{3, 0};
    std::vector<Entity> targets;
    for (int i = 0; i < 60; ++i) {
        targets.push_back(mirror.spawn());
        for (const TypeId type : {wood, curse, lamp}) mirror.set(targets.back(), type);
        if (i != 0) mirror.link(targets.back(), targets.front(), base);
    }
    std::vector<Entity> sources;
    for (std::size_t row = 0; row < 2200; ++row) {
        sources.push_back(mirror.spawn());
        mirror.set(sources.back(), gold);
        const Entity target = targets[row < 1024 ? row / 200 : row < 2048 ? row % 7 : row % 60];
        for (const TypeId kind : {owner, base}) mirror.link(sources.back(), target, kind);
    }
    check_far_values(mirror, pool);

    // No link changes here. The targets move or lose values, and rows trade places.
    mirror.remove(targets[1], wood);
    mirror.toggle(targets[2], lamp);
    mirror.toggle(targets[3], curse);
    mirror.stow(targets[4]);
    for (const std::size_t row : {5U, 1500U}) {
        mirror.set(sources[row], horn);
        mirror.remove(sources[row], horn);
    }
    check_far_values(mirror, pool);

    // And here no row moves.
    mirror.link(sources[700], targets[50], owner);
    check<Gold, Via<Owner, const Wood>>(mirror, pool, {gold, {owner, via, wood}});
}

TEST(TermsAgainstAModel, SwitchesOfALargeTableMatchAtEveryDensity) {
    Mirror mirror{7};
    support::Shuffler executor{7};
    std::vector<Entity> entities;
    for (int row = 0; row < 700; ++row) {
        entities.push_back(mirror.spawn());
        for (const TypeId type : {gold, lamp, horn, flag}) mirror.set(entities.back(), type);
    }
    for (int round = 0; round < 3; ++round) {
        check_switches(mirror, executor);
        for (const TypeId type : {lamp, horn, flag}) {
            double chance = 0;
            for (std::size_t row = 0; row < entities.size(); ++row) {
                if (row % 150 == 0) chance = mirror.pick(std::array{0.0, 0.02, 0.5, 1.0, 1.0});
                if (mirror.random.chance(chance)) mirror.toggle(entities[row], type);
            }
        }
    }
    EXPECT_NE(check_switches(mirror, executor).front(), 0U);
}

}  // namespace
}  // namespace terms
