// What a call of a routine needs done around it, whatever its signature. Its resources are kept alive until
// it returns, and then the events that it wrote are sent.

#include <weft/world/routines/detail/routine.hpp>

namespace weft::detail {

ResourceHold::ResourceHold(std::span<const Parameter> parameters, const Call& call)
    : parameters_(parameters), bound_(call.bound) {
    for (std::size_t at = 0; at < parameters_.size(); ++at) {
        if (parameters_[at].source == Source::resource) ++static_cast<ResourceSlot*>(bound_[at])->holders;
    }
}

ResourceHold::~ResourceHold() {
    for (std::size_t at = 0; at < parameters_.size(); ++at) {
        if (parameters_[at].source != Source::resource) continue;
        ResourceSlot& slot = *static_cast<ResourceSlot*>(bound_[at]);
        if (--slot.holders == 0 && slot.value == nullptr) slot.held.clear();
    }
}

void flush_writers(Channels& channels, const Routine& routine) {
    FirstError error;
    for (const Parameter& parameter : routine.parameters) {
        if (parameter.source == Source::writer) error.attempt([&] { channels[{parameter.type}].flush(); });
    }
    error.rethrow();
}

}  // namespace weft::detail
