// Reads whole files, and replaces them so that a path always holds a whole one: the content goes to a draft
// beside the file, which is flushed and then renamed.

#include <weft/save/io/private/files.hpp>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

#include <weft/save/io/private/budget.hpp>

namespace weft::detail::saving {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_write = std::size_t{1} << 30U;

Error failure(const fs::path& path, std::string_view what, std::string_view why) {
    return Error{from_source(to_text(path), join({what, ": ", why, "."}))};
}

/// Follows symbolic links to the path that they end at, which need not exist yet.
fs::path end_of_links(fs::path path, std::error_code& error) {
    constexpr int most_links = 64;
    for (int links = 0; links < most_links; ++links) {
        if (std::error_code absent; !fs::is_symlink(path, absent)) return path;
        // ".." is left to the system, since the folder before it may be a link too.
        path = path.parent_path() / fs::read_symlink(path, error);
        if (error) return path;
    }
    error = std::make_error_code(std::errc::too_many_symbolic_link_levels);
    return path;
}

#ifdef _WIN32

std::error_code write_and_rename(const fs::path& draft, const fs::path& target, Bytes content) {
    const auto last_error = [] {
        return std::error_code{static_cast<int>(GetLastError()), std::system_category()};
    };
    HANDLE file =
        CreateFileW(draft.c_str(), GENERIC_WRITE, FILE_SHARE_DELETE, nullptr, CREATE_ALWAYS, 0, nullptr);
    if (file == INVALID_HANDLE_VALUE) return last_error();
    const Finally close{[&] { CloseHandle(file); }};
    Finally discard{[&] { DeleteFileW(draft.c_str()); }};
    for (DWORD written = 0; !content.empty(); content = content.subspan(written)) {
        const auto size = static_cast<DWORD>(std::min(content.size(), largest_write));
        if (!WriteFile(file, content.data(), size, &written, nullptr)) return last_error();
    }
    if (!FlushFileBuffers(file) ||
        !MoveFileExW(draft.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) {
        return last_error();
    }
    discard.dismiss();
    return {};
}

#else

std::error_code last_error() {
    return {errno, std::generic_category()};
}

template <class Call>
auto uninterrupted(Call call) {
    auto result = call();
    while (result < 0 && errno == EINTR) result = call();
    return result;
}

bool flush(int file) {
#ifdef F_FULLFSYNC
    if (::fcntl(file, F_FULLFSYNC) == 0) return true;  // On macOS, fsync stops at the drive's cache.
#endif
    return uninterrupted([&] { return ::fsync(file); }) == 0;
}

/// Every save to a path uses the same draft, so one that a crash left behind is reused. The lock makes
/// simultaneous saves take turns; a file system without locks does without.
int open_locked(const fs::path& draft) {
    for (int retries = 8;;) {
        const auto open = [&](int flags) {
            return uninterrupted([&] { return ::open(draft.c_str(), flags | O_NOFOLLOW | O_CLOEXEC, 0666); });
        };
        int file = open(O_WRONLY | O_CREAT);
        // The draft of a read-only file is read-only too, so it is removed rather than reused.
        const bool read_only = file < 0 && errno == EACCES;
        if (read_only) file = open(O_RDONLY);
        if (read_only && file < 0) {
            // Either the folder is closed to us, or the draft has just been renamed.
            if (errno == ENOENT && retries-- > 0) continue;
            errno = EACCES;
        }
        if (file < 0) return file;
        struct stat opened{};
        struct stat named{};
        // If the file has lost the draft's name, the save that held the lock has renamed it.
        const bool is_draft = uninterrupted([&] { return ::flock(file, LOCK_EX); }) != 0 ||
                              ::fstat(file, &opened) != 0 ||
                              (::stat(draft.c_str(), &named) == 0 && named.st_ino == opened.st_ino);
        if (is_draft && !read_only) return file;
        const bool stuck = is_draft && ::unlink(draft.c_str()) != 0;
        ::close(file);
        if (stuck) {
            errno = EACCES;
            return -1;
        }
    }
}

/// Gives the draft the owner, group and mode of the file that it replaces, as far as the system allows.
void copy_permissions(const fs::path& target, int draft) {
    struct stat old{};
    if (::stat(target.c_str(), &old) != 0) return;
    [[maybe_unused]] const bool group_kept = ::fchown(draft, old.st_uid, old.st_gid) == 0 ||
                                             ::fchown(draft, static_cast<uid_t>(-1), old.st_gid) == 0;
    ::fchmod(draft, old.st_mode & 0777U);
}

std::error_code write_and_rename(const fs::path& draft, const fs::path& target, Bytes content) {
    const fs::path parent = target.parent_path();  // Allocating after the rename could fail a finished save.
    const int file = open_locked(draft);
    if (file < 0) return last_error();
    const Finally close{[&] { ::close(file); }};
    Finally discard{[&] { ::unlink(draft.c_str()); }};
    if (::ftruncate(file, 0) != 0) return last_error();
    copy_permissions(target, file);
    while (!content.empty()) {
        const auto written = uninterrupted(
            [&] { return ::write(file, content.data(), std::min(content.size(), largest_write)); });
        if (written < 0) return last_error();
        content = content.subspan(static_cast<std::size_t>(written));
    }
    if (!flush(file) || ::rename(draft.c_str(), target.c_str()) != 0) return last_error();
    discard.dismiss();

    // The new name is durable only once its folder is. Some folders cannot be opened or flushed at all.
    const int folder = ::open(parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return {};
    const Finally close_folder{[&] { ::close(folder); }};
    return flush(folder) || errno == EINVAL ? std::error_code{} : last_error();
}

#endif

}  // namespace

std::string to_text(const fs::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

Result<std::string> read_file(const fs::path& path, const LoadLimits& limits) {
    constexpr std::string_view what = "it cannot be read";
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) return failure(path, what, error.message());
    if (fs::is_directory(status)) return failure(path, what, "it is a folder");
    const std::uintmax_t expected = fs::is_regular_file(status) ? fs::file_size(path, error) : 0;
    if (error) return failure(path, what, error.message());
    const Error oversized{from_source(to_text(path), too_large(limits))};
    if (expected > limits.max_bytes) return oversized;

    std::ifstream file{path, std::ios::binary};
    if (!file) return failure(path, what, std::generic_category().message(errno));
    // A pipe has no size, and a file may grow.
    std::string content;
    for (std::size_t more = static_cast<std::size_t>(expected) + 1; file; more = std::size_t{1} << 16U) {
        const std::size_t size = content.size();
        content.resize(size + more);
        file.read(content.data() + size, static_cast<std::streamsize>(more));
        content.resize(size + static_cast<std::size_t>(file.gcount()));
        if (content.size() > limits.max_bytes) return oversized;
    }
    if (file.bad()) return failure(path, what, "the device failed");
    return content;
}

Result<> replace_file(const fs::path& path, Bytes content) {
    constexpr std::string_view what = "it cannot be saved";
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (fs::exists(status) && !fs::is_regular_file(status))
        return failure(path, what, "the path is that of a folder or a device");
    // A symbolic link stays, and what it points to is replaced.
    fs::path target = fs::absolute(path, error);
    if (!error) target = end_of_links(target, error);
    if (error) return failure(path, what, error.message());
    if (!target.has_filename()) return failure(path, what, "the path is that of a folder");
    error = write_and_rename(fs::path{target} += ".weft-draft", target, content);
    if (error) return failure(path, what, error.message());
    return {};
}

}  // namespace weft::detail::saving
