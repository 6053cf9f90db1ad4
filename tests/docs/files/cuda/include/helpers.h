#pragma once

int doubled_on_device(int value);
