#pragma once

// The typed half of `spawn_many`: a loop that builds each entity's values in arrays that a `Batch` provides.
// No entity exists until all are built, so if `make` throws, the world is as it was.

#include <cstddef>
#include <tuple>
#include <vector>

#include <weft/storage/memory/detail/values.hpp>
#include <weft/world/changes/detail/fast_paths.hpp>

namespace weft::detail {

/// Memory in which the values of many new entities are built, before any of them is spawned.
class Batch {
public:
    Batch(Mutator& world, const Pack& pack, std::size_t count);
    /// The world must be unlocked, and the plan must outlast the batch.
    Batch(Mutator& world, const SpawnPlan& plan, std::size_t count);
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;
    ~Batch();

    /// The array in which to build the values of the pack's type at that position.
    [[nodiscard]] void* array_for(std::size_t position) const;
    /// Spawns the entities, whose values must all be built.
    [[nodiscard]] std::vector<Entity> commit();

    /// How many entities have their values.
    std::size_t built = 0;

private:
    void commit_in_place();
    void commit_one_by_one();

    Mutator& world_;
    const SpawnPlan& plan_;
    std::size_t count_;
    std::vector<Entity> handles_;
    /// Empty if the values are built in their table.
    Vector<Values> staged_;
    bool growing_ = false;
    Lock lock_;
};

template <class Row>
struct BatchOf {
    static_assert(never<Row>, "spawn_many(count, make): make(i) must return a std::tuple of components.");
};

template <class... Es>
struct BatchOf<std::tuple<Es...>> {
    template <class Make>
    static std::vector<Entity> spawn(Mutator& world, std::size_t count, Make& make) {
        check_components<std::remove_cvref_t<Es>...>();
        Batch batch{world, pack_of<std::remove_cvref_t<Es>...>, count};
        fill<std::remove_cvref_t<Es>...>(batch, count, make, std::index_sequence_for<Es...>{});
        return batch.commit();
    }

private:
    template <class... Ts, class Make, std::size_t... Is>
    static void fill(Batch& batch, std::size_t count, Make& make, std::index_sequence<Is...>) {
        [[maybe_unused]] void* const arrays[] = {batch.array_for(Is)..., nullptr};
        std::size_t index = 0;
        const Finally record{[&] { batch.built = index; }};
        for (; index < count; ++index) {
            [[maybe_unused]] std::tuple<Ts...> row = make(std::size_t{index});
            [&]() noexcept { (build(static_cast<Ts*>(arrays[Is]), index, std::get<Is>(row)), ...); }();
        }
    }

    template <class T>
    WEFT_INLINE static void build([[maybe_unused]] T* array, [[maybe_unused]] std::size_t index,
                                  [[maybe_unused]] T& value) {
        if constexpr (!is_tag<T>) ::new (static_cast<void*>(array + index)) T(static_cast<T&&>(value));
    }
};

}  // namespace weft::detail
