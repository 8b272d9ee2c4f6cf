module bobbin/bench

go 1.23
