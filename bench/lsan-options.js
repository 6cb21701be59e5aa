// Only its cost per allocation is compared. Its scan at exit also traps on some of these programs.
Module.LSAN_OPTIONS = "leak_check_at_exit=0";
