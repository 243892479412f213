#pragma once

// A type of message with its type erased, so that the post is compiled once. On its way, a message is the
// bytes that `encode` gives for its `Send`.

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <weft/save/codec/encoding.hpp>
#include <weft/shard/model/messages.hpp>
#include <weft/world/world.hpp>

namespace weft::detail::sharding {

/// A `Send` event, whatever its body.
struct Posted {
    shard::Id to;
    shard::Id from;
    ConstValue value;
    std::vector<std::byte> bytes;
};

struct MessageKind {
    std::string name;
    TypeId send;
    TypeId message;
    TypeId bounced;
    /// Takes a `Send` event apart.
    Posted (*seal)(const void* event);
    /// Sends the `Message` or `Bounced` event for the bytes of a `Send`.
    void (*deliver)(World& world, Entity entity, std::span<const std::byte> bytes, bool has_bounced,
                    const LoadOptions& options);
};

template <class T>
MessageKind make_message_kind(std::string name) {
    const auto seal = [](const void* event) {
        const auto& send = *static_cast<const shard::Send<T>*>(event);
        return Posted{send.to, send.from, value_of(send), encode(send)};
    };
    const auto deliver = [](World& world, Entity entity, std::span<const std::byte> bytes, bool has_bounced,
                            const LoadOptions& options) {
        shard::Send<T> send = decode<shard::Send<T>>(bytes, options).value();
        if (has_bounced) {
            world.send(shard::Bounced<T>{entity, send.to, std::move(send.body), send.from});
        } else {
            world.send(shard::Message<T>{entity, send.to, std::move(send.body), send.from});
        }
    };
    return {std::move(name),
            type_id<shard::Send<T>>(),
            type_id<shard::Message<T>>(),
            type_id<shard::Bounced<T>>(),
            seal,
            deliver};
}

}  // namespace weft::detail::sharding
