// The iterator of a plain `for` loop over a query. Making a tuple and its proxies would cost more than the
// body of most loops, so it points those of an earlier row at the new one, if nothing else refers to them. It
// takes turns between two rows, since the loop's variables still hold the last.

#include <array>

#include "base/entity.hpp"
#include "query/query.hpp"

namespace weft::python {
namespace {

class Rows {
public:
    explicit Rows(Owner<QueryObject> query) : query_(std::move(query)), gate_(query_->site->gate) {
        for (const Output& output : query_->terms->outputs) lanes_.push_back({output});
        loop_ = query_->site->open_loop(query_->query);
    }
    Rows(const Rows&) = delete;
    Rows& operator=(const Rows&) = delete;
    ~Rows() { query_->site->abandon(*loop_); }

    void show(Visit& visit) const {
        visit(query_);
        for (const nb::object& tuple : tuples_) visit(tuple);
    }

    // Null at the end.
    PyObject* next() {
        if ((row_ == size_ || version_ != gate_.version) && !make_ready()) return nullptr;
        const std::size_t row = row_++;
        nb::object& tuple = tuples_[turn_ ^= 1U];
        if (!tuple.is_valid() || Py_REFCNT(tuple.ptr()) != 1) renew(tuple);
        PyObject** items = reinterpret_cast<PyTupleObject*>(tuple.ptr())->ob_item;
        PyObject** item = items;
        for (const Lane& lane : lanes_) {
            std::byte* value = lane.values + row * lane.output.stride;
            if (!lane.reuses || Py_REFCNT(*item) != 1 || *item == Py_None) {
                replace(tuple, *item, lane, entities_[row], value);
            } else if (lane.output.kind == nullptr) {
                reinterpret_cast<EntityObject*>(*item)->entity = entities_[row];
            } else {
                reinterpret_cast<Record*>(*item)->point_at(entities_[row], value);
            }
            ++item;
        }
#if PY_VERSION_HEX >= 0x030E0000
        reinterpret_cast<PyTupleObject*>(tuple.ptr())->ob_hash = -1;
#endif
        return Py_NewRef(lanes_.size() == 1 ? items[0] : tuple.ptr());
    }

private:
    // An output, and its array in the current chunk.
    struct Lane {
        Output output;
        std::byte* values = nullptr;
        // Whether it gives handles or proxies.
        bool reuses = false;
    };

    [[gnu::noinline]] bool make_ready() {
        gate_.require_access();
        if (row_ == size_ || !loop_->open) {
            row_ = size_ = 0;
            const UntypedChunk* chunk = query_->site->advance(*loop_);
            if (chunk == nullptr) return false;
            for (Lane& lane : lanes_) {
                const Output& output = lane.output;
                if (output.kind != nullptr) lane.values = static_cast<std::byte*>(chunk->data(output.term));
                lane.reuses = output.kind == nullptr || (lane.values != nullptr && !output.is_far &&
                                                         output.kind->flavour == Flavour::record);
            }
            entities_ = chunk->entities().data();
            size_ = chunk->size();
        }
        version_ = gate_.version;
        return true;
    }

    // Someone else holds the old tuple, so letting go of it finalises nothing.
    [[gnu::noinline]] void renew(nb::object& tuple) const {
        const NoCollection pause;
        tuple = checked(PyTuple_New(static_cast<Py_ssize_t>(lanes_.size())));
        for (std::size_t index = 0; index < lanes_.size(); ++index)
            PyTuple_SET_ITEM(tuple.ptr(), static_cast<Py_ssize_t>(index), Py_NewRef(Py_None));
    }

    void replace(nb::handle tuple, PyObject*& item, const Lane& lane, Entity entity, std::byte* value) const {
        const bool is_object = lane.values != nullptr && lane.output.kind->flavour == Flavour::object;
        nb::object given = is_object ? nb::borrow(object_at(value))
                                     : query_->hand_out(lane.output, entity, lane.values ? value : nullptr);
        // The last reference to a replaced component waits, since its finaliser could use this iterator.
        if (Py_REFCNT(item) == 1 &&
            (lane.output.kind->flavour == Flavour::object || Py_TYPE(item)->tp_finalize != nullptr))
            gate_.keeper->drop(item);
        Py_SETREF(item, given.release().ptr());
        // The collector stops watching a tuple while it holds only plain values.
        if (PyObject_GC_IsTracked(tuple.ptr()) == 0) PyObject_GC_Track(tuple.ptr());
    }

    Owner<QueryObject> query_;
    Gate& gate_;
    std::shared_ptr<Loop> loop_;
    std::vector<Lane> lanes_;
    const Entity* entities_ = nullptr;
    std::size_t row_ = 0;
    std::size_t size_ = 0;
    std::uint64_t version_ = 0;
    std::array<nb::object, 2> tuples_;
    unsigned turn_ = 0;
};

// Python's view of a `Rows`. nanobind would find the address of one by a call, for each row.
struct RowsObject {
    PyObject head;
    Rows* rows;
};

PyTypeObject* rows_type = nullptr;

Rows*& rows_in(PyObject* self) {
    return reinterpret_cast<RowsObject*>(self)->rows;
}

PyObject* next_row(PyObject* self) {
    return guarded<PyObject*>(nullptr, [&] { return rows_in(self)->next(); });
}

int traverse_rows(PyObject* self, visitproc function, void* argument) {
    Visit visit{function, argument};
    visit(reinterpret_cast<PyObject*>(rows_type));
    if (rows_in(self) != nullptr) rows_in(self)->show(visit);
    return visit.result;
}

void free_rows(PyObject* self) {
    PyObject_GC_UnTrack(self);
    delete rows_in(self);
    rows_type->tp_free(self);
    Py_DECREF(rows_type);
}

}  // namespace

nb::object iterate_rows(Owner<QueryObject> query) {
    nb::object iterator = checked(rows_type->tp_alloc(rows_type, 0));
    rows_in(iterator.ptr()) = new Rows{std::move(query)};
    return iterator;
}

void bind_rows(nb::module_& module) {
    std::array slots{slot(Py_tp_iter, PyObject_SelfIter), slot(Py_tp_iternext, next_row),
                     slot(Py_tp_traverse, traverse_rows), slot(Py_tp_dealloc, free_rows), PyType_Slot{}};
    PyType_Spec spec{"weft._core.Rows", sizeof(RowsObject), 0,
                     Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_DISALLOW_INSTANTIATION,
                     slots.data()};
    const nb::handle type = checked(PyType_FromSpec(&spec)).release();
    rows_type = reinterpret_cast<PyTypeObject*>(type.ptr());
    module.attr("Rows") = type;
}

}  // namespace weft::python
