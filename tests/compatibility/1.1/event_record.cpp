// What 1.1 published for modules that replay steps.

#include <weft/world/event_record.hpp>

#include "../1.0/check.hpp"

#ifdef WITH_SAVE
#include <weft/save.hpp>
#endif

namespace proof {
namespace {

CASE(a_replayed_event_is_captured_and_presented) {
    World world;
    weft::Schedule schedule;
    int shown = 0;
    schedule.add(weft::stage::fixed_update, [](weft::EventWriter<Hit> hits) { hits.send({5}); });
    schedule.add(weft::stage::render, [&](weft::EventReader<Hit> hits) {
        for (const Hit& hit : hits) shown += hit.damage;
    });
    weft::EventRecord record;
    record.capture(world, [&] { schedule.step(world, weft::Replay::yes); });
    weft::EventRecord other{std::move(record)};
    record = std::move(other);
    const weft::EventRecord::Batch batch = record.batches()[0];
    CHECK(batch.type == weft::type_id<Hit>() && batch.size == 1 && batch.data == batch[0]);
    weft::EventRecord::present(world, batch.type, {&batch.data, 1});
    schedule.present(world, 0);
    CHECK(shown == 5);
}

#ifdef WITH_SAVE
CASE(a_fingerprint_sees_the_step_length) {
    weft::Schedule slow;
    slow.set_fixed_step(1);
    CHECK(weft::fingerprint(weft::Schema{}, slow) != weft::fingerprint(weft::Schema{}, weft::Schedule{}));
}
#endif

}  // namespace
}  // namespace proof
