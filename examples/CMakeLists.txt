cmake_minimum_required(VERSION 3.13)
project(mailbox C)
add_executable(app mailbox.c)
