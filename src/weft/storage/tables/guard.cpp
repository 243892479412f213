#include <weft/storage/tables/detail/guard.hpp>

#include <string>

namespace weft::detail {

void Guard::refuse(std::string_view call, std::string_view remedy) const {
    std::string moment = "a loop over this world was running";
    if (!hooked_type.empty()) {
        moment = join({"a hook on ", hooked_type, " was running"});
    } else if (!system.empty()) {
        moment = join({"system '", system, "' was iterating"});
    }
    fail({call, " was called while ", moment, ". Queue it with commands.", remedy,
          "() instead: Commands apply once it is safe."});
}

void Guard::settle() noexcept {
    FirstError error;
    deferred->apply(error);
    late_error_.take(error);
    unsettled = static_cast<bool>(late_error_);
}

}  // namespace weft::detail
