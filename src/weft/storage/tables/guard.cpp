// What a guard does off the fast path: it explains a refused change, and applies the commands that waited. A
// lock may end in a destructor, so an error among those commands is kept for the next call that can throw it.

#include <weft/storage/tables/detail/guard.hpp>

#include <string>

namespace weft::detail {

void Guard::refuse(std::string_view call, std::string_view remedy) const {
    std::string situation = "a loop over this world was running";
    if (!hooked_type.empty()) {
        situation = join({"a hook on ", hooked_type, " was running"});
    } else if (!system.empty()) {
        situation = join({"system '", system, "' was iterating"});
    }
    fail({call, " was called while ", situation, ". Queue it with commands.", remedy,
          "() instead: Commands apply once it is safe."});
}

void Guard::settle() noexcept {
    FirstError error;
    deferred->apply(error);
    late_error_.take(error);
    unsettled = static_cast<bool>(late_error_);
}

}  // namespace weft::detail
