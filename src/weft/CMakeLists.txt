weft_add_module(weft
    SOURCES
        base/dispatch.cpp base/entity.cpp base/error.cpp base/executor.cpp base/text.cpp
        base/inline_vector.cpp base/thread_pool.cpp
        reflect/defined_fields.cpp reflect/defined_type.cpp reflect/type.cpp reflect/value_view.cpp
        reflect/handles.cpp reflect/value.cpp reflect/value_text.cpp reflect/value_type.cpp
        storage/events/channel.cpp
        storage/index/key.cpp storage/index/slot_trees.cpp storage/index/value_index.cpp
        storage/links/ancestor_index.cpp storage/links/link_graph.cpp storage/links/link_store.cpp
        storage/links/link_values.cpp
        storage/memory/mapping.cpp storage/memory/memory.cpp storage/memory/scratch.cpp
        storage/memory/type_table.cpp storage/memory/values.cpp
        storage/misuse.cpp storage/storage.cpp
        storage/resources/resources.cpp
        storage/tables/column.cpp storage/tables/edge.cpp storage/tables/guard.cpp
        storage/tables/rows.cpp storage/tables/slots.cpp storage/tables/store.cpp storage/tables/table_map.cpp
        storage/tables/tables.cpp storage/tables/written.cpp
        query/cursor.cpp query/gather.cpp query/matches.cpp query/pieces.cpp query/untyped_query.cpp
        query/far_cursor.cpp query/link_terms.cpp query/target_cache.cpp query/untyped_terms.cpp
        query/pattern/closure.cpp query/pattern/conditions.cpp query/pattern/join.cpp
        query/pattern/matcher.cpp query/pattern/pattern.cpp query/pattern/planner.cpp
        query/pattern/workspace.cpp
        world/changes/batch.cpp world/changes/bulk.cpp world/changes/components.cpp
        world/changes/despawner.cpp world/changes/links.cpp world/changes/spawn.cpp
        world/changes/switches.cpp world/changes/untyped_changes.cpp
        world/commands/command_list.cpp world/commands/command_queue.cpp world/commands/commands.cpp
        world/commands/untyped_commands.cpp world/event_record.cpp
        world/history.cpp world/untyped.cpp world/world.cpp
        world/parameters/binder.cpp world/values.cpp world/parameters/untyped_context.cpp
        world/parameters/untyped_routine.cpp
        world/reactions/hooks.cpp world/reactions/match_filter.cpp world/reactions/match_hooks.cpp
        world/routines/routine.cpp
        world/state/capture.cpp world/state/check.cpp world/state/restore.cpp world/state/snapshot.cpp
        world/state/link_pairs.cpp world/state/system_states.cpp
        world/state/audit.cpp world/state/patches.cpp world/state/sharing.cpp world/state/tracker.cpp
        schedule/access.cpp schedule/app.cpp schedule/bound_plan.cpp schedule/bound_stage.cpp
        schedule/bound_system.cpp schedule/frame.cpp schedule/graph.cpp schedule/module.cpp schedule/names.cpp
        schedule/plan.cpp schedule/profiler.cpp schedule/roster.cpp schedule/schedule.cpp
        schedule/system.cpp schedule/dependencies.cpp schedule/dispatcher.cpp schedule/fusion.cpp
        seams/editing.cpp seams/exchange.cpp seams/merge.cpp seams/merge_links.cpp seams/relocation.cpp
        seams/state.cpp
    DEPENDS Threads::Threads)

file(STRINGS base/version.hpp version REGEX "^#define WEFT_VERSION_[A-Z]+ ")
list(TRANSFORM version REPLACE ".* " "")
list(JOIN version "." version)
if(NOT version STREQUAL weft_VERSION)
    message(FATAL_ERROR "Weft: base/version.hpp says ${version}, and project() ${weft_VERSION}")
endif()
