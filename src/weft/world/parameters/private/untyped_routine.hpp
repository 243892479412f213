#pragma once

// The routine of an untyped function. A typed routine is a constant; this one owns its parameters and query
// specs, and keeps their types alive for as long as a schedule or a hook has it.

#include <cstddef>
#include <list>
#include <string_view>
#include <vector>

#include <weft/reflect/private/defined_type.hpp>
#include <weft/world/parameters/detail/untyped_function.hpp>

namespace weft::detail {

class UntypedRoutine {
public:
    UntypedRoutine(std::string_view call, const AccessList& access, UntypedFunction function);

    /// Its parameters start with the queries, in the order of the list.
    Routine routine;

private:
    struct OwnSpec {
        std::vector<Term> terms;
        QuerySpec spec;
    };

    static bool run(void* self, const Call& call);

    const QuerySpec& add_spec(std::string_view call, std::span<const TypeTerm> terms, QueryOptions options);
    void add(std::string_view call, Source source, TypeId type, bool writes);
    void add_resource(std::string_view call, const TypeTerm& term);
    [[nodiscard]] std::string_view find_problem(const AccessList& access) const;

    // `routine` points into these, at memory that stays where it is when they are moved.
    std::list<OwnSpec> specs_;
    std::vector<Parameter> parameters_;

    std::vector<SharedType> types_;
    /// The positions of the resources that are not optional.
    std::vector<std::size_t> required_;
    bool takes_world_;
    UntypedFunction function_;
};

}  // namespace weft::detail
