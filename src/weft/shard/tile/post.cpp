// Letters take different ways, so each carries its source and sequence, and they are sorted on delivery.

#include <weft/shard/tile/private/post.hpp>

#include <algorithm>
#include <limits>

namespace weft::detail::sharding {
namespace {

/// No step runs this stage, so the post can run it after all of the model's.
constexpr Stage collection = Stage::after(stage::update, "shard.post");

}  // namespace

Post::Post(Site& site, Schedule& schedule, const Registry& registry, const Halo& halo)
    : site_(site), schedule_(schedule), registry_(registry), halo_(halo) {
    const std::vector<MessageKind>& kinds = site.rules.model.messages;
    for (std::uint32_t number = 0; number < kinds.size(); ++number) {
        const MessageKind& kind = kinds[number];
        for (const TypeId event : {kind.send, kind.message, kind.bounced})
            site.world.set_event_capacity(event, std::numeric_limits<std::size_t>::max());
        const auto collect = [this, number, type = kind.send](const UntypedContext& context) {
            UntypedEventReader sends = context.events(type);
            while (const void* event = sends.next()) take(number, event);
        };
        schedule.add(collection, {.reads_events = {kind.send}, .reads_world = true}, collect)
            .name("shard.post." + kind.name)
            .main_thread();
    }
}

void Post::take(std::uint32_t kind, const void* event) {
    const MessageKind& its_kind = site_.rules.model.messages[kind];
    Posted posted = its_kind.seal(event);
    each_handle(posted.value, [&](Entity handle) {
        if (!handle) return;
        fail({"a message '", its_kind.name, "' holds the handle ", to_string(handle),
              ", which means nothing on another tile. Send the entity's shard::Id instead."});
    });
    std::optional<std::uint32_t> next = registry_.locate(posted.to, false);
    if (!next) next = halo_.origin_of(posted.to);
    if (!next) next = site_.rules.geometry.beside(site_.number, posted.to.tile());
    const std::uint32_t return_to = registry_.locate(posted.from, false).value_or(site_.number);
    site_.outbox.to(next.value_or(site_.number))
        .letters.push_back(
            {posted.to, posted.from, site_.number, sent_++, return_to, kind, false, std::move(posted.bytes)});
}

std::size_t Post::dispatch() {
    sent_ = 0;
    if (!site_.rules.model.messages.empty()) schedule_.run_stage(site_.world, collection);
    return static_cast<std::size_t>(sent_);
}

void Post::forward(Batch& batch) {
    for (Letter& letter : batch.letters) {
        const std::optional<std::uint32_t> tile = registry_.locate(letter.to, true);
        letter.bounced = !tile;
        site_.outbox.to(tile.value_or(letter.return_to)).letters.push_back(std::move(letter));
    }
}

void Post::deliver(std::span<Batch> batches) {
    std::vector<const Letter*> letters;
    for (const Batch& batch : batches) {
        for (const Letter& letter : batch.letters) letters.push_back(&letter);
    }
    std::ranges::sort(letters, {},
                      [](const Letter* each) { return std::pair(each->source, each->sequence); });
    const LoadOptions options{.limits = no_limits};
    for (const Letter* letter : letters) {
        const Entity entity = registry_.resident(letter->bounced ? letter->from : letter->to);
        site_.rules.model.messages[letter->kind].deliver(site_.world, entity, letter->bytes, letter->bounced,
                                                         options);
    }
}

}  // namespace weft::detail::sharding
