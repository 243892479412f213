// A world finds its site through a transient resource, whose destructor also tells the site when an app has
// destroyed the world.

#include "site.hpp"

#include <algorithm>

namespace weft::python {

struct Tether {
    explicit Tether(std::shared_ptr<Site> its_site) : site(std::move(its_site)) {}
    Tether(Tether&&) noexcept = default;
    ~Tether() {
        if (site) site->world_ = nullptr;
    }

    std::shared_ptr<Site> site;
};

}  // namespace weft::python

template <>
inline constexpr weft::Traits weft::traits<weft::python::Tether>{.transient = true};

namespace weft::python {
namespace {

// A loop that is left early cannot raise what its waiting commands did. Weft keeps that for the end of the
// next loop, which would be an unrelated one.
void report_late_error(World& world) noexcept {
    try {
        world.query<const Tether>().each([](const Tether&) {});
    } catch (const std::exception&) {
        raise_current();
        PyErr_WriteUnraisable(nullptr);
    }
}

int export_loan(PyObject* self, Py_buffer* view, int flags) {
    const Loan& loan = *nb::inst_ptr<Loan>(self);
    return PyBuffer_FillInfo(view, self, loan.data, static_cast<Py_ssize_t>(loan.bytes),
                             loan.writable ? 0 : 1, flags);
}

}  // namespace

Loan::~Loan() {
    if (site != nullptr) std::erase(site->loans_, this);
}

std::shared_ptr<Site> Site::attach(Gate& gate, World& world) {
    if (const Tether* tether = world.try_resource<Tether>()) return tether->site;
    auto site = std::make_shared<Site>(gate, world);
    gate.sites.push_back(site);
    world.set_resource(Tether{site});
    world.connect<Restored>([own = site.get()](const Restored&) { own->begin_timeline(); }).detach();
    return site;
}

Site& Site::of(const World& world) {
    return *world.resource<Tether>().site;
}

World& Site::entered() const {
    if (gone()) fail(PyExc_ReferenceError, {"This scene has been removed from its app, with its world."});
    return *world_;
}

Owner<Site> Site::owner() {
    if (!wrapper.is_valid()) fail(PyExc_ReferenceError, {"The World of this scene has been collected."});
    return {wrapper, this};
}

void Site::mark(Entity entity, const Kind& kind) {
    auto writer = writers_.find(&kind);
    if (writer == writers_.end())
        writer = writers_.emplace(&kind, world().query({kind.id}, {.include_disabled = true})).first;
    static_cast<void>(writer->second.try_get(entity, 0));
}

std::shared_ptr<Loop> Site::open_loop(const UntypedQuery& query) {
    auto loop = std::make_shared<Loop>(Loop{.native = nullptr, .depth = gate.depth()});
    const Entry entry{gate};
    static_cast<void>(entered());
    loops_.reserve(loops_.size() + 1);
    loop->native.reset(new UntypedLoop{query.chunks()});  // NOLINT(modernize-make-unique): it must not move.
    loop->open = true;
    ++open_loops_;
    loops_.push_back(loop);
    return loop;
}

// The core's loop is about to end, or may be. If it is the last, the commands that waited for it then apply.
void Site::suspend(Loop& loop) {
    loop.open = false;
    if (--open_loops_ == 0 && commands_wait_for_loops_) take_back_arrays();
}

const UntypedChunk* Site::advance(Loop& loop) {
    if (loop.cut_short) {
        fail(PyExc_ReferenceError, {"This loop ended when the system or hook that began it returned. ",
                                    "Keep the query instead, and begin a new loop."});
    }
    if (!loop.open) return nullptr;
    const Entry entry{gate};
    const auto forget = [&] {
        loop.native.reset();
        std::erase_if(loops_, [&](const auto& other) { return other.get() == &loop; });
        commands_wait_for_loops_ = commands_wait_for_loops_ && has_loops();
    };
    suspend(loop);
    const UntypedChunk* chunk = nullptr;
    try {
        chunk = loop.native->next();
    } catch (const std::exception&) {
        forget();
        throw;
    }
    if (chunk != nullptr) {
        loop.open = true;
        ++open_loops_;
    } else {
        forget();
        report_kept_array(true);
    }
    return chunk;
}

template <class Test>
void Site::close_loops(Test test) noexcept {
    // The commands that an ending loop lets apply may open and close others.
    for (;;) {
        const auto found =
            std::ranges::find_if(loops_, [&](auto& loop) { return loop->open && test(*loop); });
        if (found == loops_.end()) return;
        const std::shared_ptr<Loop> loop = std::move(*found);
        loops_.erase(found);
        loop->cut_short = true;
        suspend(*loop);
        const bool settles = commands_wait_for_loops_ && !has_loops();
        commands_wait_for_loops_ = commands_wait_for_loops_ && has_loops();
        loop->native.reset();
        if (settles) report_late_error(*world_);
    }
}

void Site::abandon(Loop& loop) noexcept {
    if (!loop.open) return;
    loop.abandoned = has_abandoned_loops_ = true;
    if (!gate.accessible()) return;
    // An exception may be on its way out of the `for` statement.
    const nb::error_scope passing;
    const Entry closes_it{gate};
    try {
        report_kept_array(true);
    } catch (nb::python_error& warning) {
        warning.discard_as_unraisable(wrapper);
    }
}

void Site::close_abandoned_loops() noexcept {
    if (std::exchange(has_abandoned_loops_, false))
        close_loops([](const Loop& loop) { return loop.abandoned; });
}

void Site::close_loops_from(int depth) noexcept {
    close_loops([&](const Loop& loop) { return loop.depth >= depth; });
}

nb::object Site::lend(const Loan& loan) {
    loans_.reserve(loans_.size() + 1);
    const Owner<Loan> made = make<Loan>(loan);
    made->site = this;
    loans_.push_back(&*made);
    return made.object();
}

void Site::take_back_arrays() {
    if (has_loops()) return;
    ++structure;
    if (loans_.empty()) return;
    // Loans may share an array. The first of them moves it, and they all keep what was left behind.
    const auto owners = std::make_shared<std::vector<std::shared_ptr<void>>>();
    owners->reserve(loans_.size());
    for (Loan* loan : loans_) loan->owner = owners;
    for (; !loans_.empty(); loans_.pop_back()) {
        Loan& loan = *loans_.back();
        if (world_->try_get(loan.first, loan.kind->id) == loan.data)
            owners->push_back(world_->detach_array(loan.first, loan.kind->id));
        loan.site = nullptr;
        kept_ = loan.kind;
    }
}

void Site::report_kept_array(bool warn) {
    const Kind* kept = std::exchange(kept_, nullptr);
    if (kept == nullptr || !warn) return;
    call_python(package.warning, {kept->cls});
}

void Site::wind_up() noexcept {
    close_loops_from(0);
    take_back_arrays();
}

void bind_loan(nb::module_& module) {
    static const PyType_Slot slots[] = {slot(Py_bf_getbuffer, export_loan), {}};
    const nb::class_<Loan> bound{module, "Loan", nb::type_slots(slots)};
}

}  // namespace weft::python
