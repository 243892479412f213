// Saves as bytes on a disk: frozen, damaged and interrupted.

#include <fstream>

#ifdef __unix__
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#endif

#include <support/sealed.hpp>

#include <save/game.hpp>

namespace game {
namespace {

namespace fs = std::filesystem;
using weft::World;

weft::Result<> load_bytes(World& world, std::string_view bytes) {
    return weft::from_binary(world, schema(), std::as_bytes(std::span{bytes}));
}

std::size_t files_in(const Folder& folder) {
    return static_cast<std::size_t>(std::distance(fs::directory_iterator{folder.path}, {}));
}

TEST(FrozenSaves, OfEveryFormatStillLoadHashTheSameAndAreWrittenInFormat2) {
    const Folder folder;
    for (const char* name : {"format-1/world.json", "format-1/world.weft", "format-2/world.json",
                             "format-2/world.weft", "format-2/optional.json", "format-2/optional.weft"}) {
        SCOPED_TRACE(name);
        World world;
        EXPECT_OK(weft::load_file(world, schema(), name));
        const weft::Entity hero = world.find("hero");
        EXPECT_EQ(world.get<const Health>(hero).points, 70);
        EXPECT_EQ(world.get<Position>(hero).x, 0.1F);
        EXPECT_EQ(world.get<Bag>(hero).team, Team::blue);
        EXPECT_EQ(weft::hash(world, schema()), 0x89A0AA5517751788U);
        for (const char* written : {"world.json", "world.weft"}) {
            EXPECT_OK(weft::save_file(world, schema(), folder.path / written));
            EXPECT_EQ(contents(folder.path / written), contents(fs::path{"format-2"} / written));
        }
    }
}

TEST(Format1, PrefabsStillSpawnTheSame) {
    weft::Prefabs prefabs{schema()};
    EXPECT_OK(prefabs.load("format-1/prefabs.json"));
    World world;
    const weft::Instance chief = weft::instantiate(world, prefabs.get("chief")).value();
    EXPECT_EQ(world.size(), 7U);
    EXPECT_EQ(world.get<Position>(chief.root()).x, 1);
    EXPECT_EQ(world.get<Position>(chief.root()).y, 9);
    EXPECT_EQ(world.get<Target>(chief.root()).entity, chief.find("axe"));
    EXPECT_EQ(world.target<Follows>(chief.find("guard")), chief.find("guard/hand"));
    EXPECT_EQ(world.get<Bag>(chief.root()).team, Team::wild);
    EXPECT_FALSE(world.has<Health>(chief.root()) || world.target<Follows>(chief.root()));
    EXPECT_EQ(world.get<Target>(chief.find("guard/pet")).entity, chief.find("guard"));
}

TEST(Damage, EveryTruncationAndEveryChangeOfOneByteIsRefused) {
    World world = make_world();
    const std::string whole = contents("format-2/world.weft");
    ASSERT_GT(whole.size(), 500U);
    std::size_t accepted = 0;
    for (std::size_t size = 0; size < whole.size(); ++size)
        accepted += load_bytes(world, whole.substr(0, size)) ? 1U : 0U;
    std::string changed = whole;
    for (char& byte : changed) {
        for (int step = 0; step < 255; ++step) {
            ++byte;
            accepted += load_bytes(world, changed) ? 1U : 0U;
        }
        ++byte;
    }
    EXPECT_EQ(accepted, 0U);
    EXPECT_EQ(differences(world, make_world()), "");
    EXPECT_OK(load_bytes(world, changed));
}

TEST(Damage, MessagesSayWhatIsWrong) {
    World world;
    std::string bytes = contents("format-2/world.weft");
    EXPECT_REFUSED("it is empty", load_bytes(world, ""));
    EXPECT_REFUSED("cut short: it has 100 bytes", load_bytes(world, bytes.substr(0, 100)));
    EXPECT_REFUSED("damaged", load_bytes(world, bytes + "\n"));
    EXPECT_REFUSED("not a binary Weft save", load_bytes(world, "{}"));
    EXPECT_REFUSED("binary data, not JSON", weft::from_json(world, schema(), bytes));
    ++bytes[50];
    EXPECT_REFUSED("checksum", load_bytes(world, bytes));
    bytes[8] = 3;
    EXPECT_REFUSED("save format 3...reads up to format 2", load_bytes(world, bytes));
}

// What a faulty writer would produce. Each is refused, or else is a world that can be saved and cleared.
void load_nonsense_made_from(const std::string& whole) {
    World world;
    std::size_t refused = 0;
    for (std::size_t at = 20; at + 8 < whole.size(); ++at) {
        for (const int value : {0, 0xFF, whole[at] + 1}) {
            std::string bytes = whole;
            bytes[at] = static_cast<char>(value);
            if (load_bytes(world, support::sealed(bytes))) {
                ASSERT_FALSE(weft::to_binary(world, schema()).empty());
                world.clear();
            } else {
                ASSERT_EQ(world.size(), 0U);
                ++refused;
            }
        }
    }
    EXPECT_GT(refused, whole.size());
}

TEST(Damage, NonsenseUnderAGoodChecksumNeverBreaksTheWorld) {
    load_nonsense_made_from(contents("format-1/world.weft"));
    load_nonsense_made_from(contents("format-2/optional.weft"));
}

TEST(Files, FormatGoesByTheNameWhenSavingAndByTheContentWhenLoading) {
    const Folder folder;
    const World saved = make_world();
    EXPECT_OK(weft::save_file(saved, schema(), folder.path / "A.JSON"));
    EXPECT_EQ(contents(folder.path / "A.JSON"), weft::to_json(saved, schema()));
    fs::rename(folder.path / "A.JSON", folder.path / "sauvegardé.dat");
    World world;
    EXPECT_OK(weft::load_file(world, schema(), folder.path / "sauvegardé.dat"));
    EXPECT_EQ(differences(saved, world), "");
    EXPECT_EQ(files_in(folder), 1U);
}

TEST(Files, FailuresNameThePathAndTheCause) {
    const Folder folder;
    World world;
    EXPECT_REFUSED("a.weft: it cannot be read: No such file",
                   weft::load_file(world, schema(), folder.path / "a.weft"));
    EXPECT_REFUSED("a.weft: it cannot be saved",
                   weft::save_file(world, schema(), folder.path / "absent/a.weft"));
    EXPECT_REFUSED("folder", weft::load_file(world, schema(), folder.path));
    EXPECT_REFUSED("folder", weft::save_file(world, schema(), folder.path));
    EXPECT_REFUSED("world.weft: ...max_bytes",
                   weft::load_file(world, schema(), "format-1/world.weft", {.limits = {.max_bytes = 10}}));
    std::ofstream{folder.path / "b.json"} << "{\n\"weft_save\": 1,\n\"entitys\": []}";
    EXPECT_REFUSED("b.json: line 3...\"entities\"?",
                   weft::load_file(world, schema(), folder.path / "b.json"));
}

#ifdef __unix__

World crowd(std::size_t size) {
    World world;
    world.spawn_many(size, [](std::size_t) { return std::tuple{Position{}}; });
    return world;
}

TEST(Files, SavingKeepsASymbolicLinkAndThePermissions) {
    const Folder folder;
    constexpr fs::perms mine = fs::perms::owner_read | fs::perms::owner_write;
    EXPECT_OK(weft::save_file(World{}, schema(), folder.path / "real"));
    fs::permissions(folder.path / "real", mine);
    fs::create_symlink("real", folder.path / "link");
    EXPECT_OK(weft::save_file(crowd(3), schema(), folder.path / "link"));
    World world;
    EXPECT_OK(weft::load_file(world, schema(), folder.path / "real"));
    EXPECT_EQ(world.size(), 3U);
    EXPECT_EQ(fs::status(folder.path / "real").permissions(), mine);
}

TEST(Files, SavingFollowsAChainOfLinksToAFileThatIsNotThereYet) {
    const Folder folder;
    fs::create_directories(folder.path / "cloud/slots");
    fs::create_directory_symlink("cloud/slots", folder.path / "slots");
    // The second link is relative to the folder that it really is in.
    fs::create_symlink("slots/second", folder.path / "first");
    fs::create_symlink("../real", folder.path / "slots/second");
    EXPECT_OK(weft::save_file(crowd(3), schema(), folder.path / "first"));
    EXPECT_TRUE(fs::is_symlink(folder.path / "first") && fs::is_symlink(folder.path / "slots/second"));
    World world;
    EXPECT_OK(weft::load_file(world, schema(), folder.path / "cloud/real"));
    EXPECT_EQ(world.size(), 3U);
}

TEST(Files, APathThatALoadCouldNotFollowIsRefusedAndLeftAlone) {
    const Folder folder;
    fs::create_symlink("loop", folder.path / "loop");
    fs::create_symlink("absent/real", folder.path / "astray");
    fs::create_directory_symlink(".", folder.path / "here");
    for (const char* name : {"loop", "astray", "here", "absent/../real", "absent/"})
        EXPECT_REFUSED("it cannot be saved", weft::save_file(World{}, schema(), folder.path / name)) << name;
    EXPECT_EQ(files_in(folder), 3U);
    for (const fs::directory_entry& entry : fs::directory_iterator{folder.path})
        EXPECT_TRUE(entry.is_symlink());
}

// These start other processes.
#if GTEST_HAS_DEATH_TEST
TEST(Files, AReadOnlyFileKeepsItsModeAndOwnerEvenAfterACrashLeftItsDraft) {
    const Folder folder;
    const fs::path path = folder.path / "game.weft";
    // Permissions do not bind the superuser, so it hands the files to an ordinary user.
    const uid_t user = geteuid() == 0 ? 65534 : geteuid();
    for (const fs::path& file : {path, fs::path{path} += ".weft-draft"}) {
        std::ofstream{file} << "old";
        fs::permissions(file, fs::perms::owner_read | fs::perms::group_read);
        if (chown(file.c_str(), user, static_cast<gid_t>(-1)) != 0) GTEST_SKIP() << "There is no other user.";
    }
    ASSERT_EQ(chown(folder.path.c_str(), user, static_cast<gid_t>(-1)), 0);
    const auto save_as_user = [&] {
        _exit(setuid(user) == 0 && weft::save_file(crowd(3), schema(), path) ? 0 : 1);
    };
    EXPECT_EXIT(save_as_user(), testing::ExitedWithCode(0), "");
    EXPECT_EQ(files_in(folder), 1U);
    EXPECT_OK(weft::save_file(crowd(4), schema(), path));
    struct stat status{};
    ASSERT_EQ(stat(path.c_str(), &status), 0);
    EXPECT_EQ(status.st_mode & 0777U, 0440U);
    EXPECT_EQ(status.st_uid, user);
}

TEST(Files, FullDiskLeavesThePreviousSaveWhole) {
    const Folder folder;
    const fs::path path = folder.path / "game.weft";
    EXPECT_OK(weft::save_file(crowd(1), schema(), path));
    const std::string previous = contents(path);
    const pid_t child = fork();
    ASSERT_GE(child, 0);
    if (child == 0) {
        const rlimit quota{4096, 4096};
        std::signal(SIGXFSZ, SIG_IGN);
        _exit(setrlimit(RLIMIT_FSIZE, &quota) == 0 && !weft::save_file(crowd(1000), schema(), path) ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    EXPECT_EQ(contents(path), previous);
    EXPECT_EQ(files_in(folder), 1U);
}

// Two processes save to one path without pause, and are killed soon after a draft appears.
TEST(Files, KillingAProcessDuringASaveLeavesAFileThatLoads) {
    const Folder folder;
    const fs::path path = folder.path / "game.weft";
    const World worlds[] = {crowd(5000), crowd(9000)};
    EXPECT_OK(weft::save_file(worlds[0], schema(), path));
    int interrupted = 0;
    for (int round = 0; round < 100 && interrupted < 4; ++round) {
        std::vector<pid_t> children;
        for (const World& world : worlds) {
            const pid_t child = fork();
            if (child == 0) {
                alarm(60);
                while (weft::save_file(world, schema(), path)) continue;
                _exit(1);
            }
            if (child > 0) children.push_back(child);
        }
        for (int wait = 0; wait < 10'000 && files_in(folder) == 1; ++wait) usleep(100);
        usleep(static_cast<useconds_t>(round % 4 * 300));
        for (const pid_t child : children) kill(child, SIGKILL);
        for (const pid_t child : children) {
            int status = 0;
            waitpid(child, &status, 0);
            EXPECT_TRUE(WIFSIGNALED(status)) << "a save failed";
        }
        interrupted += files_in(folder) == 2 ? 1 : 0;
        World world;
        EXPECT_OK(weft::load_file(world, schema(), path));
        EXPECT_TRUE(world.size() == 5000 || world.size() == 9000);
        EXPECT_OK(weft::save_file(world, schema(), path));
        ASSERT_EQ(files_in(folder), 1U) << "the next save clears up";
    }
    EXPECT_GT(interrupted, 0);
}

#endif
#endif

}  // namespace
}  // namespace game
