// Setting, finding and removing resources. A value is replaced in place, so references to it stay good.
// Arrivals are numbered, so that teardown destroys a resource before the older ones that it may depend on.

#include <weft/storage/resources/detail/resources.hpp>

#include <weft/base/error.hpp>

namespace weft::detail {

void* ResourceSlot::require_shared() const {
    void* shared = owner.find(*held.type());
    if (shared == nullptr) {
        fail({"There is no resource ", held.type()->name, ", which a system, loop or hook takes as a Res. ",
              "Add it to the world or its app with set_resource() before that runs, or take "
              "Optional<Res<T>>. If it is a component, take it as T& or through a Query."});
    }
    return shared;
}

void* ResourceSlot::find() const {
    return value != nullptr ? value : owner.find(*held.type());
}

void fail_absent_resource(const TypeInfo& type) {
    fail({"An Optional<Res<", type.name,
          ">> was read, but there is no such resource. Test it with `if` first."});
}

Resources::Resources(Memory& memory) : slots_(memory), memory_(memory) {}

Resources::~Resources() {
    clear();
}

ResourceSlot& Resources::slot(const TypeInfo& type) {
    return slots_.obtain(type, *this, memory_, type);
}

void* Resources::find(const TypeInfo& type) const {
    const ResourceSlot* own = slots_.find(type);
    if (own != nullptr && own->value != nullptr) return own->value;
    return shared != nullptr ? shared->find(type) : nullptr;
}

void* Resources::require(const TypeInfo& type) const {
    void* value = find(type);
    if (value == nullptr) {
        fail({"There is no resource ", type.name, ". Add it with set_resource() first, ",
              "or use try_resource() where it may be absent."});
    }
    return value;
}

void* Resources::set(const TypeInfo& type, void* value) {
    ResourceSlot& target = slot(type);
    if (target.value == nullptr && !target.held.empty()) note_arrival(target);
    if (target.value != nullptr) {
        [&]() noexcept {
            destroy_values(type, target.value, 1);
            move_value(type, target.value, value);
        }();
    } else {
        target.held.reserve(1);
        move_value(type, target.held.data(), value);
        target.held.commit();
        note_arrival(target);
    }
    return target.value;
}

void Resources::note_arrival(ResourceSlot& filled) noexcept {
    if (filled.value == nullptr) filled.arrival = ++arrivals_;
    filled.value = filled.held.type()->size != 0 ? filled.held.data() : filled.held.type()->tag;
}

bool Resources::remove(const TypeInfo& type) {
    ResourceSlot* own = slots_.find(type);
    if (own == nullptr || !own->is_filled()) return false;
    own->value = nullptr;
    if (own->holders == 0) own->held.clear();
    return true;
}

void Resources::clear() noexcept {
    for (;;) {
        const ResourceSlot* latest = nullptr;
        for (const Owned<ResourceSlot>& own : slots()) {
            if (own->is_filled() && (latest == nullptr || own->arrival > latest->arrival)) latest = own.get();
        }
        if (latest == nullptr) return;
        remove(*latest->held.type());
    }
}

}  // namespace weft::detail
