weft_add_module(weft
    SOURCES
        base/dispatch.cpp base/entity.cpp base/error.cpp base/executor.cpp base/thread_pool.cpp
        base/type.cpp
        storage/column.cpp storage/guard.cpp storage/mapping.cpp
        storage/memory.cpp storage/rows.cpp storage/scratch.cpp
        storage/slots.cpp storage/storage.cpp storage/store.cpp storage/tables.cpp storage/type_table.cpp
        storage/table_map.cpp storage/values.cpp
        query/cursor.cpp query/gather.cpp query/matches.cpp query/pieces.cpp query/untyped_query.cpp
        world/ancestor_index.cpp world/batch.cpp world/binding.cpp world/bulk.cpp
        world/capture.cpp world/channel.cpp world/command_list.cpp
        world/command_queue.cpp world/commands.cpp world/components.cpp world/despawn.cpp
        world/flaws.cpp world/hooks.cpp world/link_store.cpp world/linking.cpp world/merge.cpp
        world/name_index.cpp world/resources.cpp world/restore.cpp world/snapshot.cpp
        world/system_states.cpp world/tooling.cpp world/untyped.cpp world/world.cpp
        schedule/access.cpp schedule/app.cpp schedule/bound_plan.cpp schedule/bound_stage.cpp
        schedule/bound_system.cpp schedule/module.cpp schedule/names.cpp
        schedule/frame.cpp schedule/graph.cpp schedule/plan.cpp schedule/profiler.cpp schedule/quote.cpp
        schedule/roster.cpp schedule/schedule.cpp schedule/system.cpp schedule/waves.cpp
        seams/state.cpp storage/misuse.cpp world/changes/spawn.cpp world/history.cpp world/routines/routine.cpp
    DEPENDS Threads::Threads)

file(STRINGS base/version.hpp version REGEX "^#define WEFT_VERSION_[A-Z]+ ")
list(TRANSFORM version REPLACE ".* " "")
list(JOIN version "." version)
if(NOT version STREQUAL weft_VERSION)
    message(FATAL_ERROR "Weft: base/version.hpp says ${version}, and project() ${weft_VERSION}")
endif()
