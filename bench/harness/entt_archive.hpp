// The least that EnTT's snapshots can write to: raw bytes, with no names, versions or checks.
#pragma once

#include <cstring>
#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>

#include "harness/entt.hpp"

namespace bench {

template <class... Ts>
class EnttArchive {
public:
    void save(const Registry& registry) {
        // Sized first, so that no write needs a capacity check.
        const std::size_t entities = registry.storage<Handle>()->size();
        const std::size_t size = 64 + entities * (sizeof(Handle) + ... + (sizeof(Handle) + sizeof(Ts)));
        if (size > capacity_) {
            bytes_ = std::make_unique_for_overwrite<std::byte[]>(size);
            capacity_ = size;
        }
        auto write = [at = bytes_.get()](const auto& value) mutable {
            std::memcpy(at, &value, sizeof value);
            at += sizeof value;
        };
        const entt::basic_snapshot<Registry> snapshot(registry);
        snapshot.get<Handle>(write);
        (snapshot.get<Ts>(write), ...);
    }

    /// The registry must be empty.
    void load(Registry& registry) const {
        auto read = [at = bytes_.get()](auto& value) mutable {
            std::memcpy(&value, at, sizeof value);
            at += sizeof value;
        };
        entt::basic_snapshot_loader<Registry> loader(registry);
        loader.get<Handle>(read);
        (loader.get<Ts>(read), ...);
    }

private:
    std::unique_ptr<std::byte[]> bytes_;
    std::size_t capacity_ = 0;
};

}  // namespace bench
