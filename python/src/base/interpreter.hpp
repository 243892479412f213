#pragma once

// What every part of the extension needs of the interpreter: raising exceptions, calling Python code, the
// global lock, and taking part in garbage collection.

#include <initializer_list>
#include <new>
#include <string>
#include <string_view>
#include <utility>

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <weft/weft.hpp>

namespace weft::python {

namespace nb = nanobind;

/// The classes and functions of the Python half that this half uses. They are never freed.
struct Package {
    nb::handle error;
    nb::handle warning;
    nb::handle array_view;
    nb::handle define_class;
    nb::handle read_target;
    nb::handle copy_component;
};
inline Package package;

/// Raises a Python exception whose message is the pieces, joined.
[[noreturn]] void fail(nb::handle type, std::initializer_list<std::string_view> pieces);
/// Makes the C++ exception that is being handled the interpreter's current one.
void raise_current() noexcept;
/// Takes over what a function of the C API returned, and throws if that is null.
nb::object checked(PyObject* result);
/// The name of the object's class.
[[nodiscard]] std::string class_name(nb::handle object);

/// Runs the body of a type's slot, which returns `failure` in place of throwing.
template <class Result, class Body>
Result guarded(Result failure, Body body) {
    try {
        return body();
    } catch (const std::exception&) {
        raise_current();
        return failure;
    }
}

/// Runs the body of a slot that returns an object.
template <class Body>
PyObject* guarded(Body body) {
    return guarded<PyObject*>(nullptr, [&] { return nb::object{body()}.release().ptr(); });
}

/// Calls Python code from within Weft.
nb::object call_python(nb::handle function, std::initializer_list<nb::handle> arguments);
/// Gives up a reference, which may run Python code, from within a destructor.
void let_go(PyObject* object) noexcept;

/// Holds the global lock, whether or not this thread had it.
class WithGil {
public:
    WithGil();
    WithGil(const WithGil&) = delete;
    WithGil& operator=(const WithGil&) = delete;
    ~WithGil() { PyGILState_Release(state_); }

private:
    PyGILState_STATE state_ = PyGILState_LOCKED;
};

/// Lets other Python threads run, if `release` is true.
class WithoutGil {
public:
    explicit WithoutGil(bool release) : state_(release ? PyEval_SaveThread() : nullptr) {}
    WithoutGil(const WithoutGil&) = delete;
    WithoutGil& operator=(const WithoutGil&) = delete;
    ~WithoutGil();

private:
    PyThreadState* state_;
};

/// Keeps allocations from starting a collection, whose finalisers could change a world that is being read.
/// Since Python 3.12 no allocation starts one.
class [[maybe_unused]] NoCollection {
#if PY_VERSION_HEX < 0x030C0000
public:
    ~NoCollection() {
        if (was_on_) PyGC_Enable();
    }

private:
    bool was_on_ = PyGC_Disable() != 0;
#endif
};

/// A pointer, with the Python object that keeps it valid.
template <class T>
class Owner {
public:
    Owner() = default;
    Owner(nb::handle object, T* pointer) : object_(nb::borrow(object)), pointer_(pointer) {}
    /// Takes an argument of a bound function.
    Owner(nb::pointer_and_handle<T> argument) : Owner(argument.h, argument.p) {}

    T& operator*() const { return *pointer_; }
    T* operator->() const { return pointer_; }
    explicit operator bool() const { return pointer_ != nullptr; }
    [[nodiscard]] const nb::object& object() const { return object_; }

private:
    nb::object object_;
    T* pointer_ = nullptr;
};

/// A new instance of a bound class.
template <class T, class... Arguments>
Owner<T> make(Arguments&&... arguments) {
    const NoCollection pause;
    const nb::object object = nb::inst_alloc(nb::type<T>());
    T* made = new (nb::inst_ptr<T>(object)) T{std::forward<Arguments>(arguments)...};
    nb::inst_mark_ready(object);
    return {object, made};
}

/// Shows the collector the references that an object holds.
struct Visit {
    void operator()(nb::handle object) {
        if (result == 0 && object.is_valid()) result = function(object.ptr(), argument);
    }
    template <class T>
    void operator()(const Owner<T>& owner) {
        (*this)(owner.object());
    }

    visitproc function;
    void* argument;
    int result = 0;
};

template <class T>
int traverse(PyObject* self, visitproc function, void* argument) {
    Visit visit{function, argument};
    visit(reinterpret_cast<PyObject*>(Py_TYPE(self)));
    if (nb::inst_ready(self)) nb::inst_ptr<T>(self)->show(visit);
    return visit.result;
}

template <class Function>
PyType_Slot slot(int number, Function* function) {
    return {number, reinterpret_cast<void*>(function)};
}

/// Binds a class that has `show(Visit&)`. It needs no way to be cleared: every cycle passes through a gate.
template <class T>
nb::class_<T> bind_collected(nb::module_& module, const char* name) {
    static const PyType_Slot slots[] = {slot(Py_tp_traverse, traverse<T>), {}};
    return {module, name, nb::type_slots(slots)};
}

/// Binds a method that is also called when an argument is None. nanobind would refuse that itself, in words
/// that name a private method. Here it is the null handle, or gets the error of any other wrong value.
template <class Class, class Function>
void def_taking_none(Class& bound, const char* name, Function function) {
    [&]<class Result, class Self, class... Arguments>(Result (*)(Self, Arguments...)) {
        bound.def(name, Function{function}, (static_cast<void>(sizeof(Arguments)), nb::arg().none())...);
    }(+function);
}

/// Binds a public class whose instances never change, so that a snapshot of what refers to one can share it.
template <class T>
nb::class_<T> bind_unchanging(nb::module_& module, const char* name, const char* documentation) {
    nb::class_<T> bound{module, name, documentation};
    bound.def("__deepcopy__", [](nb::handle self, nb::handle) { return self; });
    bound.attr("__module__") = "weft";
    return bound;
}

}  // namespace weft::python
