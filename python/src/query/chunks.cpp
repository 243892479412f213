// The iterator of `Query.chunks`. It gives a `Stretch` for each array of records, which lends nothing until
// NumPy is to see it. So a loop variable that outlives its loop costs no copy, and only expires.

#include "base/entity.hpp"
#include "query/query.hpp"

namespace weft::python {
namespace {

// Weft may be halfway through a change. It could neither leave an array behind after the hook, nor tell that
// columns from the hook had expired.
void refuse_in_hooks(const Site& site, const Kind& kind) {
    if (site.running_hooks != 0)
        fail(package.error,
             {"A hook or rule cannot use the columns of ", kind.name, ". Loop over rows there."});
}

struct Stretch {
    void show(Visit& visit) const { visit(site); }

    [[nodiscard]] nb::object lend() const {
        static_cast<void>(site->world());
        if (structure != site->structure) {
            fail(PyExc_ReferenceError,
                 {"These columns of ", loan.kind->name, " are from before a structural change, ",
                  "which may have moved their rows. Call chunks() again."});
        }
        refuse_in_hooks(*site, *loan.kind);
        return site->lend(loan);
    }

    Owner<Site> site;
    Loan loan;
    std::uint64_t structure;
};

class Chunks {
public:
    explicit Chunks(Owner<QueryObject> query)
        : query_(std::move(query)), loop_(query_->site->open_loop(query_->query)) {}
    Chunks(const Chunks&) = delete;
    Chunks& operator=(const Chunks&) = delete;
    ~Chunks() { query_->site->abandon(*loop_); }

    void show(Visit& visit) const { visit(query_); }

    // The number of rows and a list with a part for each output, or None at the end.
    nb::object next() {
        query_->site->gate.require_access();
        const UntypedChunk* chunk = query_->site->advance(*loop_);
        if (chunk == nullptr) return nb::none();
        const NoCollection pause;
        nb::list parts;
        for (const Output& output : query_->terms->outputs) parts.append(part_for(output, *chunk));
        return nb::make_tuple(chunk->size(), parts);
    }

private:
    [[nodiscard]] nb::object part_for(const Output& output, const UntypedChunk& chunk) const {
        const std::span<const Entity> entities = chunk.entities();
        if (output.kind == nullptr) return bytes_of(entities);
        auto* values = static_cast<std::byte*>(chunk.data(output.term));
        if (values == nullptr || output.is_far) return query_->hand_out(output, {}, values);
        const Kind& kind = *output.kind;
        if (kind.flavour == Flavour::record) {
            refuse_in_hooks(*query_->site, kind);
            const Loan loan{nullptr, &kind, entities[0], values, entities.size() * kind.size, output.writes};
            return make<Stretch>(query_->site, loan, query_->site->structure).object();
        }
        nb::list objects;
        for (std::size_t row = 0; row < entities.size(); ++row)
            objects.append(detached_value(kind, values + row * kind.size));
        return objects;
    }

    Owner<QueryObject> query_;
    std::shared_ptr<Loop> loop_;
};

}  // namespace

nb::object iterate_chunks(Owner<QueryObject> query) {
    return make<Chunks>(std::move(query)).object();
}

void bind_chunks(nb::module_& module) {
    bind_collected<Stretch>(module, "Stretch").def("lend", &Stretch::lend);
    bind_collected<Chunks>(module, "Chunks").def("next", &Chunks::next);
}

}  // namespace weft::python
