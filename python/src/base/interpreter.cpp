// The calls that can run Python code or wait for the global lock, and the translation of exceptions.

#include "base/interpreter.hpp"

#include <array>
#include <chrono>
#include <thread>

#include "keeper.hpp"

namespace weft::python {
namespace {

// An interpreter that is shutting down ends a daemon thread by unwinding its stack, which would abort the
// process at Weft's first `noexcept`. Nothing else unwinds through the C API, so such a thread waits here for
// the process to end, as Python 3.14 has it do.
template <class Step>
void without_unwinding(Step step) {
    struct Trap {
        bool returned = false;
        ~Trap() {
            if (returned) return;
            for (;;) std::this_thread::sleep_for(std::chrono::hours{1});
        }
    } trap;
    step();
    trap.returned = true;
}

// The core names its own calls, some of which have other names here, and some of its remedies are C++.
std::string in_python_words(std::string message) {
    using Rewording = std::pair<std::string_view, std::string_view>;
    static constexpr std::array<Rewording, 8> words{{
        {"spawn_values", "spawn"},
        {"spawn_arrays", "spawn_many"},
        {"set_values", "set"},
        {"instantiate_values", "instantiate"},
        {"Give its link_traits `data`", "Give its class a field"},
        {"the link_traits of", "the traits of"},
        {"was iterating", "was running, which has no `World` parameter"},
        {"::", "."},
    }};
    static constexpr std::array<Rewording, 2> endings{{
        {" List each, as in",
         " List each Struct, as in schema.component(Position, \"position\"). Make any other class transient, "
         "or leave "
         "it out with schema.skip(). A skipped component must be sparse, or a loaded run may loop in another "
         "order and diverge."},
        {", or take Optional<Res<T>>", "."},
    }};
    for (const auto& [from, to] : endings) {
        if (const std::size_t at = message.find(from); at != std::string::npos)
            message.replace(at, message.size(), to);
    }
    for (const auto& [from, to] : words) {
        for (std::size_t at = message.find(from); at != std::string::npos; at = message.find(from, at))
            message.replace(at, from.size(), to);
    }
    return message;
}

void set_error(nb::handle type, std::string_view message) noexcept {
    const nb::object text = nb::steal(
        PyUnicode_DecodeUTF8(message.data(), static_cast<Py_ssize_t>(message.size()), "backslashreplace"));
    if (text.is_valid()) PyErr_SetObject(type.ptr(), text.ptr());
}

}  // namespace

void fail(nb::handle type, std::initializer_list<std::string_view> pieces) {
    std::string message;
    for (const std::string_view piece : pieces) message += piece;
    set_error(type, message);
    throw nb::python_error{};
}

void raise_current() noexcept {
    try {
        throw;
    } catch (nb::python_error& error) {
        error.restore();
    } catch (const Error& error) {
        set_error(package.error, in_python_words(error.message));
    } catch (const std::bad_alloc&) {
        PyErr_NoMemory();
    } catch (const std::exception& error) {
        set_error(PyExc_RuntimeError, error.what());
    }
}

nb::object checked(PyObject* result) {
    if (result == nullptr) throw nb::python_error{};
    return nb::steal(result);
}

std::string class_name(nb::handle object) {
    return nb::cast<std::string>(object.type().attr("__name__"));
}

nb::object call_python(nb::handle function, std::initializer_list<nb::handle> arguments) {
    // What the function copies is no part of a copy that is under way.
    const Copying none;
    // A handle is a pointer to an object and nothing more.
    static_assert(sizeof(nb::handle) == sizeof(PyObject*));
    const auto* first = reinterpret_cast<PyObject* const*>(arguments.begin());
    PyObject* result = nullptr;
    without_unwinding(
        [&] { result = PyObject_Vectorcall(function.ptr(), first, arguments.size(), nullptr); });
    return checked(result);
}

void let_go(PyObject* object) noexcept {
    without_unwinding([&] { Py_XDECREF(object); });
}

WithGil::WithGil() {
    without_unwinding([&] { state_ = PyGILState_Ensure(); });
}

WithoutGil::~WithoutGil() {
    if (state_ != nullptr) without_unwinding([&] { PyEval_RestoreThread(state_); });
}

}  // namespace weft::python
